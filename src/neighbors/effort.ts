// The levels of effort that an approximate search can make, and the choice among them.
import type { Effort, Search } from './search.js';

/** Recall is measured for this k. */
export const CALIBRATED_K = 10;
const SCAN_LEVELS = 8;
/** The levels at which a word's own list is the whole answer. */
export const LIST_LEVELS = 3;

function walkAt(level: number): Effort {
  return { reach: 0.06 + 0.07 * level, errorShare: 0.14 + 0.015 * level, tailShare: 0.8 + 0.025 * level, walks: true };
}

/** For each way of searching, its levels. An index without lists has only the first way. */
export const LADDERS = {
  clusters: {
    levels: SCAN_LEVELS,
    at: (level: number): Effort => ({
      reach: 0.15 + 0.12 * level,
      errorShare: 0.12 + 0.02 * level,
      tailShare: 0.7 + 0.04 * level,
    }),
  },
  vectors: { levels: SCAN_LEVELS, at: walkAt },
  words: {
    levels: LIST_LEVELS + SCAN_LEVELS,
    at: (level: number): Effort =>
      level <= LIST_LEVELS - 1
        ? { ...walkAt(0), spare: Math.ceil(3 * level) }
        : walkAt(Math.max(0, level - LIST_LEVELS)),
  },
} as const;
export type Way = keyof typeof LADDERS;

/** What each level of a ladder gave on the model's own words. */
export interface Curve {
  /** Recall at 10, less its standard error. */
  readonly recalls: number[];
  /** The work of a search, as a share of an exact one's. */
  readonly costs: number[];
}

export interface Calibration {
  /** The work of an exact search. */
  readonly exactWork: number;
  readonly curves: Partial<Record<Way, Curve>>;
}

/** The least effort that gives this recall and its cost, or undefined if only an exact search does. */
export function effortFor(
  { curves }: Calibration,
  { own, k, rankLimit }: Search,
  rows: number,
  asked: number,
): { effort: Effort; cost: number } | undefined {
  const isFiltered = rankLimit < rows;
  // Searches unlike the calibration's miss somewhat more, so they are allowed half the misses.
  const recall = isFiltered || k > CALIBRATED_K ? (1 + asked) / 2 : asked;
  let way: Way = own !== undefined && k <= CALIBRATED_K ? 'words' : 'vectors';
  // Lists are of no use among the most frequent words alone, since they lead mostly to others.
  if (isFiltered || !curves[way]) way = 'clusters';
  const { recalls = [], costs = [] } = curves[way] ?? {};
  const above = recalls.findIndex((reached) => reached >= recall);
  if (above < 0 || recall >= 1) return undefined;
  // Recall rises ever more slowly, so a straight line between two levels errs on the safe side.
  const back = above > 0 ? (recalls[above] - recall) / (recalls[above] - recalls[above - 1]) : 0;
  return { effort: LADDERS[way].at(above - back), cost: costs[above] };
}
