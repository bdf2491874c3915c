import { randomUUID } from 'node:crypto';
import { closeSync, openSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatBytes, WordwellError } from '../errors.js';
import { runInThread, threadCount } from '../kernels/threads.js';
import { calibrationOf, TRIALS, type Trial } from '../neighbors/calibrate.js';
import type { Codebook } from '../neighbors/codebook.js';
import { geometryOf, INDEX_VERSION, type IndexShape, type RowSource } from '../neighbors/layout.js';
import { MAX_UNINDEXED_ROWS } from '../neighbors/search.js';
import type { JobOptions } from '../progress.js';
import type { IndexSummary } from './index-summary.js';
import type { IndexJob } from './index-thread.js';
import type { Store } from './store.js';

export const INDEX_FILE = 'neighbors.index';

const STAGE = 'Indexing neighbours';
/** The values that a thread encodes in one step. */
const STEP_VALUES = 2 ** 25;
/** WebAssembly addresses 4 GiB, which must hold the index and a search's working memory. */
const MAX_INDEX_BYTES = 4e9;

/** An open index file. */
export interface IndexFile {
  readonly fd: number;
  readonly summary: IndexSummary;
}

export function rowSource(store: Store): RowSource {
  const { dimensions, words } = store.manifest;
  return { dimensions, rows: words, read: (rank, into) => void store.vectorAt(rank, into) };
}

/** Writes the neighbour index of a store that is being built into its folder. */
export async function writeIndex(store: Store, options: JobOptions): Promise<IndexSummary | undefined> {
  if (store.manifest.words <= MAX_UNINDEXED_ROWS || bytesToSearch(store) > MAX_INDEX_BYTES) return undefined;
  const fd = openSync(join(store.handle.folder, INDEX_FILE), 'wx+');
  try {
    return await buildIndex(store, fd, store.handle.folder, options);
  } finally {
    closeSync(fd);
  }
}

/** The index that came with a store, if any. The store owns the descriptor. */
export function storedIndex({ manifest, handle }: Store): IndexFile | undefined {
  const fd = handle.files[INDEX_FILE];
  return manifest.index?.version === INDEX_VERSION && fd !== undefined ? { fd, summary: manifest.index } : undefined;
}

/** Builds an index that lasts until its descriptor is closed. */
export async function temporaryIndex(store: Store, options: JobOptions): Promise<IndexFile> {
  if (bytesToSearch(store) > MAX_INDEX_BYTES) {
    const sizes = `would take ${formatBytes(bytesToSearch(store))}, and the limit is ${formatBytes(MAX_INDEX_BYTES)}`;
    throw new WordwellError('limit_exceeded', `This model's neighbour index ${sizes}. Import it with --limit.`);
  }
  const fd = openUnnamed(tmpdir());
  try {
    return { fd, summary: await buildIndex(store, fd, tmpdir(), options) };
  } catch (error) {
    closeSync(fd);
    throw error;
  }
}

/** Each row's record and rank, its places in two heaps, and a twentieth for padding. */
function bytesToSearch({ manifest }: Store): number {
  return 1.05 * manifest.words * (geometryOf(manifest.dimensions).recordBytes + 16);
}

async function buildIndex(store: Store, fd: number, scratch: string, options: JobOptions): Promise<IndexSummary> {
  const { words, dimensions } = store.manifest;
  const job: IndexJob = { handle: store.handle, fd, spill: openUnnamed(scratch) };
  const step = <Output>(name: string, input: object): Promise<Output> => {
    options.signal?.throwIfAborted();
    return runInThread('store/index-thread.js', name, { ...job, ...input });
  };
  try {
    const codebook = await step<Codebook>('learn', {});
    const clusters = new Uint32Array(words);
    const stepRows = Math.ceil(STEP_VALUES / Math.max(dimensions, 256));
    let [next, done] = [0, 0];
    const encodeSome = async (): Promise<void> => {
      while (next < words) {
        const [first, end] = [next, Math.min(next + stepRows, words)];
        next = end;
        clusters.set(await step<Uint32Array>('encode', { codebook, first, end }), first);
        done += end - first;
        options.onProgress?.({ stage: STAGE, done, total: words });
      }
    };
    await together(threadCount(), encodeSome);
    const shape = await step<IndexShape>('gather', { codebook, clusters });
    const trials = await together(TRIALS, async (share) => step<Trial>('measure', { shape, share }));
    return { version: INDEX_VERSION, ...shape, ...calibrationOf(trials) };
  } finally {
    closeSync(job.spill);
  }
}

/** No thread may still be using the files when they are closed, so a failure waits for the other jobs. */
async function together<Result>(count: number, job: (index: number) => Promise<Result>): Promise<Result[]> {
  const jobs = Array.from({ length: count }, (_, index) => job(index));
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}

function openUnnamed(folder: string): number {
  const path = join(folder, `.wordwell-index-${randomUUID()}`);
  const fd = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return fd;
}
