// Builds each word's list of its nearest words: first from the rows that share a cluster with it, then by NN-descent.
import { mapOver } from '../kernels/mmap.js';
import { allocate, instantiate } from '../kernels/wasm.js';
import { writeFully } from '../kernels/write-fully.js';
import { BLOCK_ROWS, type Geometry, type IndexShape, LIST_ROWS, NO_RANK, pointsStart, sectionsOf } from './layout.js';

/** A row is compared with all that visit any of its nearest clusters. Far neighbours are found no other way. */
export const VISITS = 12;
export const DESCENT_ROUNDS = 2;
/** As in the kernel. */
const CIRCLE_ROWS = 24;
/** A larger crowd is dealt into several, since the work grows with the square of its size. */
const MAX_CROWD = 2048;

/** The kernels of `assembly/neighbor-lists.threads.ts`. */
interface ListKernels {
  setLists(stride: number, ...arrays: number[]): void;
  setGroup(...arrays: number[]): void;
  clearLists(places: number): void;
  join(group: number, count: number): void;
  drawCircles(places: number): void;
  joinCircles(first: number, end: number): void;
  sortByRank(places: number): void;
}

/** Lists in the making, as plain data that threads share. */
export interface ListWork {
  readonly memory: WebAssembly.Memory;
  readonly stride: number;
  readonly places: number;
  readonly shared: readonly number[];
  /** For each thread. */
  readonly scratch: readonly number[][];
  /** The rows near each cluster, end to end, and where each crowd starts. They share their memory with the circles. */
  readonly crowds: Uint32Array;
  readonly crowdStarts: Uint32Array;
}

export interface ListInput {
  readonly geometry: Geometry;
  readonly shape: IndexShape;
  /** The nearest few clusters of each row, by rank. */
  readonly nearClusters: Uint16Array;
  readonly rows: number;
  readonly threads: number;
  readonly fd: number;
  readonly spill: number;
}

/** The memory that the lists of so many places are built in. */
export const listWorkBytes = ({ stride }: Geometry, places: number): number =>
  places * (stride + 4 * (2 * LIST_ROWS + CIRCLE_ROWS + 2));

export function startLists({ geometry, shape, nearClusters, rows, threads, fd, spill }: ListInput): ListWork {
  const { stride } = geometry;
  const places = shape.blocks * BLOCK_ROWS;
  const sections = sectionsOf(geometry, shape);
  // The points are the largest of a thread's four arrays; what the others leave untouched costs nothing.
  const partBytes = stride * MAX_CROWD + 128;
  const { memory, views } = allocate(
    {
      points: [Uint8Array, rows * stride],
      index: [Uint8Array, sections.stages],
      lists: [Int32Array, 2 * LIST_ROWS * places],
      locks: [Uint8Array, places],
      circles: [Uint32Array, CIRCLE_ROWS * places],
      scratch: [Uint8Array, 4 * threads * partBytes],
    },
    true,
  );
  mapOver(views.points, spill, pointsStart(geometry, rows));
  mapOver(views.index, fd, 0);
  const ranks = new Int32Array(memory.buffer, views.index.byteOffset + sections.ranks, places);
  const work: ListWork = {
    memory,
    stride,
    places,
    shared: [views.points, ranks, views.lists, views.locks, views.circles].map((view) => view.byteOffset),
    scratch: Array.from({ length: threads }, (_, thread) =>
      [0, 1, 2, 3].map((part) => views.scratch.byteOffset + (4 * thread + part) * partBytes),
    ),
    crowds: views.circles,
    crowdStarts: gatherCrowds(ranks, nearClusters, shape.clusters, views.circles),
  };
  kernelsOf(work, 0).clearLists(places);
  return work;
}

/** A counting sort of the rows by each of their near clusters. */
function gatherCrowds(ranks: Int32Array, near: Uint16Array, clusters: number, into: Uint32Array): Uint32Array {
  const sizes = new Uint32Array(clusters + 1);
  for (const cluster of near) sizes[Math.min(cluster, clusters)]++;
  const firstCrowds = new Uint32Array(clusters + 1);
  const starts = [0];
  for (let cluster = 0; cluster < clusters; cluster++) {
    const count = Math.ceil(sizes[cluster] / MAX_CROWD);
    for (let crowd = 0; crowd < count; crowd++) {
      starts.push(starts[starts.length - 1] + Math.ceil((sizes[cluster] - crowd) / count));
    }
    firstCrowds[cluster + 1] = firstCrowds[cluster] + count;
  }
  const dealt = new Uint32Array(clusters);
  ranks.forEach((rank, place) => {
    if (rank === NO_RANK) return;
    for (let at = rank * VISITS; at < (rank + 1) * VISITS && near[at] < clusters; at++) {
      const first = firstCrowds[near[at]];
      const count = firstCrowds[near[at] + 1] - first;
      const turn = dealt[near[at]]++;
      into[starts[first + (turn % count)] + Math.floor(turn / count)] = place;
    }
  });
  return Uint32Array.from(starts);
}

export function kernelsOf({ memory, stride, shared, scratch }: ListWork, thread: number): ListKernels {
  const kernels = instantiate<ListKernels>('neighbor-lists.threads', memory);
  kernels.setLists(stride, ...shared);
  kernels.setGroup(...scratch[thread]);
  return kernels;
}

export function joinCrowds(work: ListWork, thread: number, first: number, end: number): void {
  const { crowds, crowdStarts } = work;
  const kernels = kernelsOf(work, thread);
  for (let crowd = first; crowd < end; crowd++) {
    kernels.join(crowds.byteOffset + 4 * crowdStarts[crowd], crowdStarts[crowd + 1] - crowdStarts[crowd]);
  }
}

/** Adds the finished lists to the index file. */
export function writeLists(work: ListWork, fd: number, position: number): void {
  kernelsOf(work, 0).sortByRank(work.places);
  writeFully(fd, work.crowds.subarray(0, LIST_ROWS * work.places), position);
}
