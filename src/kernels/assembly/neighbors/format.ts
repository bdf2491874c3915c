// How the neighbour index is laid out; src/neighbors/layout.ts gives the sections and their sizes.

export const BLOCK_ROWS: usize = 16;
export const HEAD_WIDTH: usize = 64;
const WIDE_STAGE: usize = 192;

/** The rank of the rows that fill up a cluster's last block. */
export const NO_RANK: i32 = 0x7fffffff;

/** How many of its nearest rows are listed for each row. */
export const LIST_ROWS: usize = 16;
/** Lists are made from rows of seven bits a dimension, in which this stands for zero. */
export const POINT_ZERO: i32 = 64;

/** Where the stage that begins at dimension `start` ends. */
export function stageEnd(start: usize, stride: usize): usize {
  return min(start + (start < 2 * HEAD_WIDTH ? HEAD_WIDTH : WIDE_STAGE), stride);
}

/** A row's part of a stage: its three measures in one word, then four bits a dimension. */
export function stageBytes(width: usize): usize {
  return 4 + width / 2;
}

// A code c stands for (c − 7.5) × step. The measures are the step, the length of the rounding error and the length of
// all later dimensions, each rounded up. They are read by masking alone, so a unit includes its field's place.
export const STEP_MASK: i32 = 0x7ff;
export const STEP_UNIT: f32 = 1.0 / 8000;
export const ERROR_SHIFT: i32 = 11;
export const ERROR_MASK: i32 = 0x3ff << ERROR_SHIFT;
export const TAIL_SHIFT: i32 = 21;
export const LENGTH_UNIT: f32 = 1.0 / 1000;

/** What is known of a block without reading its codes. */
export class BlockSummary {
  /** The farthest that a row's head lies from the centroid. */
  radius: f32;
  shortestTail: f32;
  longestTail: f32;
  /** Ranks rise within a cluster. */
  firstRank: i32;
}
