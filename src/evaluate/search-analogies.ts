import { runInThread, threadCount } from '../kernels/threads.js';
import type { JobOptions } from '../progress.js';
import type { Store } from '../store/store.js';
import { type Answers, bestRanks, type Triple } from './analogy-solver.js';
import type { Part } from './analogy-thread.js';

/** About a second of work for Google's test set, after which progress is shown and a stop is heard. */
const PART_WORDS = 80_000;

/** Each question's `k` best ranks among a store's first `count` words, which are shared out between threads. */
export async function searchAnalogies(
  { handle }: Store,
  questions: readonly Triple[],
  count: number,
  k: number,
  { onProgress, signal }: JobOptions,
): Promise<number[][]> {
  const threads = Math.min(count, threadCount());
  const parts = threads * Math.ceil(count / (threads * PART_WORDS));
  const edge = (part: number): number => Math.floor((part * count) / parts);
  const search = (part: number): Promise<Answers> => {
    const input: Part = { handle, questions, k, start: edge(part), end: edge(part + 1) };
    return runInThread('evaluate/analogy-thread.js', 'searchPart', input);
  };
  const answers: Answers[] = [];
  for (let first = 0; first < parts; first += threads) {
    signal?.throwIfAborted();
    onProgress?.({ stage: 'Answering analogies', done: edge(first), total: count });
    answers.push(...(await Promise.all(Array.from({ length: threads }, (_, at) => search(first + at)))));
  }
  return bestRanks(answers, k);
}
