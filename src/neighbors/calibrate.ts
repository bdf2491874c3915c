import { seededRandom } from '../kernels/random.js';
import { type Calibration, type Curve, CALIBRATED_K as K, LADDERS, LIST_LEVELS, type Way } from './effort.js';
import type { IndexShape, RowSource } from './layout.js';
import type { NeighborIndex } from './neighbor-index.js';
import type { Search } from './search.js';

const TRIAL_QUERIES = 64;
const FREQUENT_WORDS = 10_000;
/** Past this share of an exact search's work, an approximate one saves little, and is slow to calibrate if large. */
const MAX_COST = 0.2;
const FREE_WORK = 1_000_000;

const FULL_TRIALS = 4;
/** These try the lists alone, since a search costs several times as much if their recall cannot be vouched for. */
const LIST_TRIALS = 8;

/** The same however many threads run them, so that all machines agree. */
export const trialCount = ({ listed }: IndexShape): number => FULL_TRIALS + (listed ? LIST_TRIALS : 0);

interface Outcome {
  readonly work: number;
  readonly recalls: number[];
}

/** What one share of the queries gave. */
export interface Trial {
  readonly exactWork: number;
  readonly levels: Partial<Record<Way, Outcome[]>>;
}

/** Searches for words of the model, half frequent and half any, exactly and then at each level. */
export function runTrial(source: RowSource, index: NeighborIndex, share: number): Trial {
  const random = seededRandom(2 + share);
  const searches = Array.from({ length: TRIAL_QUERIES }, (_, at): Search => {
    const rank = Math.floor(random() * Math.min(source.rows, at % 2 ? FREQUENT_WORDS : source.rows));
    const vector = new Float32Array(source.dimensions);
    source.read(rank, vector);
    return { terms: [vector], k: K, excluded: [rank], rankLimit: source.rows, least: Number.NEGATIVE_INFINITY };
  }).filter(({ terms }) => terms[0].some((value) => value !== 0));
  const truths = index.search(searches);
  const exactWork = index.work;

  function climb(way: Way, levels = LADDERS[way].levels): Outcome[] {
    const outcomes: Outcome[] = [];
    for (let level = 0, work = 0; level < levels && work <= Math.max(MAX_COST * exactWork, FREE_WORK); level++) {
      const [before, effort] = [index.work, LADDERS[way].at(level)];
      // Without `own`, a word stands for a vector that the index has not seen.
      const recalls = index
        .search(
          searches.map((search) => ({ ...search, effort, own: way === 'words' ? search.excluded[0] : undefined })),
        )
        .map(({ scores }, at) => scores.filter((score) => score >= truths[at].scores[K - 1]).length / K);
      work = index.work - before;
      outcomes.push({ work, recalls });
    }
    return outcomes;
  }

  if (share >= FULL_TRIALS) return { exactWork, levels: { words: climb('words', LIST_LEVELS) } };
  const ways: Way[] = index.shape.listed ? ['words', 'vectors', 'clusters'] : ['clusters'];
  return { exactWork, levels: Object.fromEntries(ways.map((way) => [way, climb(way)])) };
}

export function calibrationOf(trials: readonly Trial[]): Calibration {
  const ways = Object.keys(trials[0].levels) as Way[];
  return {
    exactWork: Math.ceil(mean(trials.map(({ exactWork }) => exactWork)) / TRIAL_QUERIES),
    curves: Object.fromEntries(ways.map((way) => [way, curveOf(trials, way)])),
  };
}

function curveOf(trials: readonly Trial[], way: Way): Curve {
  const exactWork = mean(trials.map((trial) => trial.exactWork));
  const climbs = trials.map(({ levels }) => levels[way] ?? []);
  const length = Math.min(...climbs.slice(0, FULL_TRIALS).map((outcomes) => outcomes.length));
  const levels = Array.from({ length }, (_, level) => climbs.flatMap((outcomes) => outcomes[level] ?? []));
  return {
    recalls: levels.map((parts) => Number(lowerEstimate(parts.flatMap(({ recalls }) => recalls)).toFixed(3))),
    costs: levels.map((parts) => Number((mean(parts.map(({ work }) => work)) / exactWork).toPrecision(2))),
  };
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

function lowerEstimate(values: number[]): number {
  const middle = mean(values);
  return middle - Math.sqrt(mean(values.map((value) => (value - middle) ** 2)) / values.length);
}
