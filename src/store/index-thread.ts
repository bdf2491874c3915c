// The steps of building a neighbour index, each run in the pool.
import { runTrial, type Trial } from '../neighbors/calibrate.js';
import { type Codebook, learnCodebook } from '../neighbors/codebook.js';
import { encodeRows } from '../neighbors/encode.js';
import { gatherIndex } from '../neighbors/gather.js';
import { geometryOf, type IndexShape, type RowSource } from '../neighbors/layout.js';
import { NeighborIndex } from '../neighbors/neighbor-index.js';
import { rowSource } from './index-file.js';
import { Store, type StoreHandle } from './store.js';

/** What every step is given: the store, the index file, and the file where records wait to be sorted. */
export interface IndexJob {
  readonly handle: StoreHandle;
  readonly fd: number;
  readonly spill: number;
}

export function learn({ handle }: IndexJob): Promise<Codebook> {
  return withRows(handle, learnCodebook);
}

export function encode(job: IndexJob & { codebook: Codebook; first: number; end: number }): Promise<Uint32Array> {
  return withRows(job.handle, (source) => encodeRows(source, job.codebook, job.first, job.end, job.spill));
}

export function gather(job: IndexJob & { codebook: Codebook; clusters: Uint32Array }): IndexShape {
  return gatherIndex(geometryOf(job.handle.manifest.dimensions), job.codebook, job.clusters, job.spill, job.fd);
}

export function measure({ handle, fd, shape, share }: IndexJob & { shape: IndexShape; share: number }): Promise<Trial> {
  return withRows(handle, (source) => runTrial(source, new NeighborIndex(source, shape, fd), share));
}

async function withRows<Result>(handle: StoreHandle, use: (source: RowSource) => Result): Promise<Result> {
  const store = Store.attach(handle);
  try {
    return use(rowSource(store));
  } finally {
    await store.close();
  }
}
