/** How far an approximate search goes. */
export interface Effort {
  /** How far beyond the nearest cluster to look, relative to the k-th best row's distance. */
  readonly reach: number;
  /** The share of its worst case that rounding is assumed to reach. */
  readonly errorShare: number;
  /** The share of its worst case that the dimensions not yet read are assumed to add. */
  readonly tailShare: number;
  /** Whether to go on along the lists of the best rows found. */
  readonly walks?: boolean;
  /** If given, the first k rows of the word's own list and this many more are rescored, and nothing is scanned. */
  readonly spare?: number;
}

/** One search, as plain data. Rows are named by rank. */
export interface Search {
  /** One vector for a cosine search; for 3CosMul, the positive ones and then the negative ones. */
  readonly terms: readonly Float32Array[];
  /** How many of the terms are positive. Its presence asks for 3CosMul. */
  readonly positives?: number;
  /** The row that the one term is, if any. */
  readonly own?: number;
  readonly k: number;
  readonly excluded: readonly number[];
  /** Only lower ranks count. */
  readonly rankLimit: number;
  /** Rows to search in place of the model's, end to end. Their places then stand for ranks. */
  readonly among?: Float32Array;
  /** The lowest score that counts. */
  readonly least: number;
  /** Exact if left out. */
  readonly effort?: Effort;
}

/** The most vectors that one pass over the index carries, and so the most that 3CosMul takes. */
export const MAX_TERMS = 32;

/** So few rows are scored one by one sooner than an index is consulted. */
export const MAX_UNINDEXED_ROWS = 256;

export function needsIndex({ among, rankLimit }: Search): boolean {
  return !among && rankLimit > MAX_UNINDEXED_ROWS;
}

/** Work is counted in blocks scored over 64 dimensions, some 30 ns each. Rescoring a row costs this many. */
export const RESCORE_WORK = 40;

/** One of `of` equal shares of a pass over the index, so that idle threads can answer one search together. */
export interface Part {
  readonly index: number;
  readonly of: number;
}
