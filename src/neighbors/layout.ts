import { PAGE_BYTES, roundUp } from '../kernels/wasm.js';

// These mirror kernels/assembly/neighbors/format.ts.
export const BLOCK_ROWS = 16;
export const NO_RANK = 0x7fffffff;
export const LIST_ROWS = 16;
const MIN_CLUSTER_ROWS = 64;
const HEAD_WIDTH = 64;
const WIDE_STAGE = 192;

export const INDEX_VERSION = 1;

/** Where the index gets true vectors. */
export interface RowSource {
  readonly dimensions: number;
  readonly rows: number;
  read(rank: number, into: Float32Array): void;
}

/** All that is needed to find one's way in an index file. */
export interface IndexShape {
  /** A multiple of 64; some may be empty. */
  readonly clusters: number;
  readonly blocks: number;
  /** Whether each row has a list of its nearest rows. */
  readonly listed: boolean;
}

/** The sizes that follow from the number of dimensions. */
export interface Geometry {
  /** The dimensions, padded with zeros for SIMD. */
  readonly stride: number;
  /** The leading dimensions, which clusters are made on. */
  readonly head: number;
  /** How many dimensions each stage holds. */
  readonly widths: readonly number[];
  /** A row's bytes in each stage. */
  readonly stageBytes: readonly number[];
  /** A row's bytes between encoding and gathering. */
  readonly recordBytes: number;
}

export function geometryOf(dimensions: number): Geometry {
  const stride = roundUp(dimensions, 16);
  const widths: number[] = [];
  for (let start = 0; start < stride; start += widths[widths.length - 1]) {
    widths.push(Math.min(start < 2 * HEAD_WIDTH ? HEAD_WIDTH : WIDE_STAGE, stride - start));
  }
  const stageBytes = widths.map((width) => 4 + width / 2);
  return {
    stride,
    head: widths[0],
    widths,
    stageBytes,
    recordBytes: stageBytes.reduce((sum, bytes) => sum + bytes, 8),
  };
}

/** About how many clusters an index has, before each family of them is padded. */
export const clustersFor = (rows: number): number => Math.ceil(Math.min(rows / MIN_CLUSTER_ROWS, 8 * Math.sqrt(rows)));

export const centroidBytes = (count: number, head: number): number => count * (4 + head);

/** The spill file holds every row's record, and from here on the points that lists are made from. */
export const pointsStart = ({ recordBytes }: Geometry, rows: number): number => roundUp(rows * recordBytes, PAGE_BYTES);

/** Where each part of the index file starts. */
export interface Sections {
  readonly rotation: number;
  readonly centroids: number;
  /** Each cluster's first block, then the number of blocks. */
  readonly firstBlocks: number;
  readonly summaries: number;
  readonly ranks: number;
  readonly stages: number;
  /** By rank, the places of a row's nearest rows. */
  readonly lists: number;
  readonly end: number;
}

export function sectionsOf({ stride, head, recordBytes }: Geometry, shape: IndexShape): Sections {
  const { clusters, blocks, listed } = shape;
  let end = 0;
  const take = (bytes: number): number => {
    const start = end;
    end = roundUp(end + bytes, 64);
    return start;
  };
  return {
    rotation: take(2 * 4 * stride * head),
    centroids: take(centroidBytes(clusters, head)),
    firstBlocks: take(4 * (clusters + 1)),
    summaries: take(16 * blocks),
    ranks: take(4 * BLOCK_ROWS * blocks),
    stages: take((recordBytes - 8) * BLOCK_ROWS * blocks),
    lists: take(listed ? 4 * LIST_ROWS * BLOCK_ROWS * blocks : 0),
    end,
  };
}
