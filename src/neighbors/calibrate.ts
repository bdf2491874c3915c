import { seededRandom } from '../kernels/random.js';
import type { RowSource } from './layout.js';
import type { NeighborIndex } from './neighbor-index.js';
import type { Effort, Search } from './search.js';

const K = 10;
const QUERIES = 256;
const FREQUENT_WORDS = 10_000;
const LEVELS = 8;
/** The queries are shared among this many trials, however many threads run them, so that all machines agree. */
export const TRIALS = 4;
/** Past this share of an exact search's work, an approximate one saves little, and is slow to calibrate if large. */
const MAX_COST = 0.2;
const FREE_WORK = 1_000_000;

/** What each level of effort gave on the model's own words. */
export interface Calibration {
  /** Recall at 10, less its standard error. */
  readonly recalls: number[];
  /** The work of a search, as a share of an exact one's. */
  readonly costs: number[];
  /** The work of an exact search. */
  readonly exactWork: number;
}

export function effortAt(level: number): Effort {
  return { reach: 0.15 + 0.12 * level, errorShare: 0.12 + 0.02 * level, tailShare: Math.min(1, 0.7 + 0.04 * level) };
}

/** The least effort that gives this recall and its cost, or undefined if only an exact search does. */
export function effortFor(
  { recalls, costs }: Calibration,
  recall: number,
): { effort: Effort; cost: number } | undefined {
  const above = recalls.findIndex((reached) => reached >= recall);
  if (above < 0 || recall >= 1) return undefined;
  // Recall rises ever more slowly, so a straight line between two levels errs on the safe side.
  const back = above > 0 ? (recalls[above] - recall) / (recalls[above] - recalls[above - 1]) : 0;
  return { effort: effortAt(above - back), cost: costs[above] };
}

/** What one share of the queries gave. */
export interface Trial {
  readonly exactWork: number;
  readonly levels: { readonly work: number; readonly recalls: number[] }[];
}

/** Searches for words of the model, half frequent and half any, exactly and then at each level. */
export function runTrial(source: RowSource, index: NeighborIndex, share: number): Trial {
  const random = seededRandom(2 + share);
  const searches = Array.from({ length: QUERIES / TRIALS }, (_, at): Search => {
    const rank = Math.floor(random() * Math.min(source.rows, at % 2 ? FREQUENT_WORDS : source.rows));
    const vector = new Float32Array(source.dimensions);
    source.read(rank, vector);
    return { terms: [vector], k: K, excluded: [rank], rankLimit: source.rows, least: Number.NEGATIVE_INFINITY };
  }).filter(({ terms }) => terms[0].some((value) => value !== 0));
  const truths = index.search(searches);
  const trial: Trial = { exactWork: index.work, levels: [] };
  for (let level = 0, work = 0; level < LEVELS && work <= Math.max(MAX_COST * trial.exactWork, FREE_WORK); level++) {
    const before = index.work;
    const effort = effortAt(level);
    const recalls = index
      .search(searches.map((search) => ({ ...search, effort })))
      .map(({ scores }, at) => scores.filter((score) => score >= truths[at].scores[K - 1]).length / K);
    work = index.work - before;
    trial.levels.push({ work, recalls });
  }
  return trial;
}

export function calibrationOf(trials: readonly Trial[]): Calibration {
  const exactWork = trials.reduce((sum, trial) => sum + trial.exactWork, 0);
  const count = Math.min(...trials.map(({ levels }) => levels.length));
  const levels = Array.from({ length: count }, (_, level) => trials.map((trial) => trial.levels[level]));
  return {
    recalls: levels.map((parts) => Number(lowerEstimate(parts.flatMap(({ recalls }) => recalls)).toFixed(3))),
    costs: levels.map((parts) => Number((parts.reduce((sum, { work }) => sum + work, 0) / exactWork).toPrecision(2))),
    exactWork: Math.ceil(exactWork / QUERIES),
  };
}

function lowerEstimate(values: number[]): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return mean - Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0)) / values.length;
}
