// Shares the pool's threads fairly among all the neighbour searches of a process.
import { setTimeout as sleep } from 'node:timers/promises';
import { BroadcastChannel } from 'node:worker_threads';
import { runInThread, threadCount } from '../kernels/threads.js';
import { type Ranking, TopK } from '../kernels/top-k.js';
import { needsIndex, type Part, type Search } from '../neighbors/search.js';
import type { IndexFile } from '../store/index-file.js';
import type { StoreHandle } from '../store/store.js';

export const CLOSED_CHANNEL = 'wordwell-closed-stores';

/** A thread takes about this much work at a time, some 40 ms, which is the longest a newcomer waits for one. */
const SLICE_WORK = 1_200_000;
const MAX_SLICE_SEARCHES = 256;
/** Less work than this is not worth another thread. */
const MIN_PART_WORK = 25_000;
/** The threads of a pool that has been replaced never answer. */
const RELEASE_PATIENCE_MS = 2000;

/** What a thread needs to search one model. */
export interface Target {
  readonly id: string;
  /** One shared number: how many threads have the store open. */
  readonly users: Int32Array;
  readonly handle: StoreHandle;
  readonly index?: IndexFile;
}

export interface Slice {
  readonly target: Target;
  readonly searches: readonly Search[];
  readonly part?: Part;
}

/** A search and the work it is expected to take. */
export interface Planned {
  readonly search: Search;
  readonly work: number;
}

interface Job {
  readonly target: Target;
  readonly planned: readonly Planned[];
  readonly rankings: Ranking[];
  /** How many searches were handed to threads, and how many of those are not back. */
  taken: number;
  running: number;
  failure?: { readonly reason: unknown };
  settle(): void;
}

/** Jobs with searches left to take, in the order of their next turn. */
let waiting: Job[] = [];
let busyThreads = 0;

/** Settles only once no thread works on it any more, so that the caller may then close the store. */
export function searchInThreads(target: Target, planned: readonly Planned[], signal?: AbortSignal): Promise<Ranking[]> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    if (planned.length === 0) return resolve([]);
    const abort = (): void => fail(job, signal?.reason);
    const settle = (): void => {
      signal?.removeEventListener('abort', abort);
      if (job.failure) reject(job.failure.reason);
      else resolve(job.rankings);
    };
    const job: Job = { target, planned, rankings: new Array(planned.length), taken: 0, running: 0, settle };
    signal?.addEventListener('abort', abort);
    // After this turn's other callers have joined, so that they share a pass.
    if (waiting.push(job) === 1) queueMicrotask(dispatch);
  });
}

/** Has the threads let go of a store, and waits for them: one that is ended in the midst of that aborts the process. */
export async function releaseTarget({ id, users }: Pick<Target, 'id' | 'users'>): Promise<void> {
  const channel = new BroadcastChannel(CLOSED_CHANNEL);
  channel.postMessage(id);
  channel.close();
  const deadline = performance.now() + RELEASE_PATIENCE_MS;
  while (Atomics.load(users, 0) > 0 && performance.now() < deadline) await sleep(1);
}

function dispatch(): void {
  while (waiting.length > 0 && busyThreads < threadCount()) {
    const idle = threadCount() - busyThreads;
    const { taken, work } = takeSlice(idle);
    const searches = taken.map(([job, at]) => job.planned[at].search);
    const target = taken.find(([job]) => job.target.index)?.[0].target ?? taken[0][0].target;
    const divisible =
      target.index && waiting.length === 0 && searches.every((search) => needsIndex(search) && !search.effort);
    const parts = divisible ? Math.max(1, Math.min(idle, Math.floor(work / searches.length / MIN_PART_WORK))) : 1;
    void run(taken, { target, searches }, parts);
  }
}

/** Takes one search from each of a model's jobs in turn, so that a batch gets no more turns than a single search. */
function takeSlice(idle: number): { taken: [Job, number][]; work: number } {
  const { id } = waiting[0].target;
  const turns = waiting.filter((job) => job.target.id === id);
  const left = turns.reduce((sum, job) => sum + job.planned.length - job.taken, 0);
  const most = Math.min(MAX_SLICE_SEARCHES, Math.ceil(left / idle));
  const taken: [Job, number][] = [];
  let work = 0;
  while (taken.length < most && work < SLICE_WORK) {
    const job = turns[taken.length];
    work += job.planned[job.taken].work;
    taken.push([job, job.taken++]);
    job.running++;
    if (job.taken < job.planned.length) turns.push(job);
  }
  waiting = [...waiting.filter((job) => job.target.id !== id), ...turns.slice(taken.length)];
  return { taken, work };
}

async function run(taken: [Job, number][], slice: Slice, parts: number): Promise<void> {
  busyThreads += parts;
  const outcomes = await Promise.allSettled(
    Array.from({ length: parts }, (_, index) =>
      runInThread<Ranking[]>('model/neighbor-thread.js', 'search', { ...slice, part: { index, of: parts } }).finally(
        () => {
          busyThreads--;
          dispatch();
        },
      ),
    ),
  );
  const fault = outcomes.find((outcome) => outcome.status === 'rejected');
  const answers = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  taken.forEach(([job, at], place) => {
    if (fault) fail(job, fault.reason);
    else job.rankings[at] = parts > 1 ? merge(answers, place, slice.searches[place].k) : answers[0][place];
    if (--job.running === 0 && (job.failure || job.taken === job.planned.length)) job.settle();
  });
}

function merge(answers: Ranking[][], place: number, k: number): Ranking {
  const found = new Map(answers.flatMap(({ [place]: { ids, scores } }) => ids.map((id, at) => [id, scores[at]])));
  const best = new TopK(k);
  for (const [id, score] of found) best.offer(id, score);
  return best.finish();
}

function fail(job: Job, reason: unknown): void {
  job.failure ??= { reason };
  waiting = waiting.filter((other) => other !== job);
  if (job.running === 0) job.settle();
}
