// The steps of building a neighbour index, each run in the pool.
import { runTrial, type Trial } from '../neighbors/calibrate.js';
import { type Codebook, learnCodebook } from '../neighbors/codebook.js';
import { type EncodeJob, encodeRows } from '../neighbors/encode.js';
import { gatherIndex } from '../neighbors/gather.js';
import { geometryOf, type IndexShape, type RowSource, sectionsOf } from '../neighbors/layout.js';
import * as lists from '../neighbors/lists.js';
import { NeighborIndex } from '../neighbors/neighbor-index.js';
import { rowSource } from './index-file.js';
import { Store, type StoreHandle } from './store.js';

/** What every step is given: the store, the index file, and the file where records wait to be sorted. */
export interface IndexJob {
  readonly handle: StoreHandle;
  readonly fd: number;
  readonly spill: number;
}

/** One thread's share of a stage. */
export interface Share {
  readonly thread: number;
  readonly first: number;
  readonly end: number;
}

type ListJob = IndexJob & { work: lists.ListWork };

export function learn({ handle }: IndexJob): Promise<Codebook> {
  return withRows(handle, learnCodebook);
}

export function encode(job: IndexJob & EncodeJob): Promise<void> {
  return withRows(job.handle, (source) => encodeRows(source, job));
}

export function gather(job: IndexJob & Pick<EncodeJob, 'codebook' | 'nearClusters'>): IndexShape {
  const { dimensions, words } = job.handle.manifest;
  const visits = job.nearClusters.length / words;
  const clusters = new Uint16Array(words).map((_, rank) => job.nearClusters[visits * rank]);
  return gatherIndex(geometryOf(dimensions), job.codebook, clusters, job.spill, job.fd);
}

export function startLists(job: IndexJob & Omit<lists.ListInput, 'geometry' | 'rows'>): lists.ListWork {
  const { dimensions, words } = job.handle.manifest;
  return lists.startLists({ ...job, geometry: geometryOf(dimensions), rows: words });
}

export function joinCrowds({ work, thread, first, end }: ListJob & Share): void {
  lists.joinCrowds(work, thread, first, end);
}

export function drawCircles({ work }: ListJob): void {
  lists.kernelsOf(work, 0).drawCircles(work.places);
}

export function joinCircles({ work, thread, first, end }: ListJob & Share): void {
  lists.kernelsOf(work, thread).joinCircles(first, end);
}

export function writeLists({ handle, fd, work, shape }: ListJob & { shape: IndexShape }): void {
  lists.writeLists(work, fd, sectionsOf(geometryOf(handle.manifest.dimensions), shape).lists);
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
