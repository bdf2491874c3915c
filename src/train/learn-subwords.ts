import { formatCount, WordwellError } from '../errors.js';
import type { ModelRows, SubwordRows } from '../formats/model-rows.js';
import { Vocabulary } from '../formats/vocabulary.js';
import { RowSum } from '../kernels/row-sum.js';
import { cosine } from '../model/cosine.js';
import type { JobOptions } from '../progress.js';
import { addNgramRows, type Buckets } from '../subwords/compose.js';
import { type FitOptions, fitNgrams, type Targets } from './fit-ngrams.js';

/** fastText's defaults. */
const NGRAMS = { minn: 3, maxn: 6, bucket: 2_000_000 };
/** Rarer words have noisy vectors, and their n-grams would only make the store larger. */
const MAX_WORDS = 300_000;
const MIN_WORDS = 100;
const HOLD_OUT_EVERY = 20;

export interface LearnOptions extends Pick<FitOptions, 'threads' | 'scratchDir'>, JobOptions {
  /** Learn from no more than this many of the most frequent words. */
  readonly limit?: number;
}

/**
 * Gives a model without n-grams some, so that unknown words get a vector in the same space. Known words keep theirs.
 * A first fit leaves some words out, to measure how near their composed vectors come to their real ones.
 */
export async function learnSubwords(rows: ModelRows, options: LearnOptions = {}): Promise<ModelRows> {
  const size = Math.min(rows.vocabulary.size, options.limit ?? MAX_WORDS, MAX_WORDS);
  checkLearnable(rows, size);
  const ranks = Array.from({ length: size }, (_, rank) => rank);
  const isHeldOut = (rank: number): boolean => rank % HOLD_OUT_EVERY === HOLD_OUT_EVERY - 1;
  const fit = (stage: string, chosen: number[]): Promise<SubwordRows> =>
    fitNgrams(targetsOf(rows, chosen), NGRAMS, {
      ...options,
      onProgress: (progress) => options.onProgress?.({ ...progress, stage }),
    });

  const heldOut = targetsOf(rows, ranks.filter(isHeldOut));
  const others = ranks.filter((rank) => !isHeldOut(rank));
  const { composed, baseline } = meanCosines(heldOut, await fit('Testing n-grams', others), rows);
  const note =
    `N-grams were learned from ${formatCount(size)} words. For ${formatCount(heldOut.vocabulary.size)} held-out words, ` +
    `the mean cosine between the composed and the real vector is ${composed.toFixed(3)}; ` +
    `guessing their average vector gives ${baseline.toFixed(3)}.`;
  return {
    ...rows,
    wordRow: (rank) => rows.wordRow(rank),
    subwords: await fit('Learning n-grams', ranks),
    facts: {
      ...rows.facts,
      settings: { ...rows.facts.settings, ...NGRAMS, heldOutCosine: Number(composed.toFixed(3)) },
      notes: [...(rows.facts.notes ?? []), note],
    },
  };
}

function checkLearnable({ subwords, supervised, codec }: ModelRows, words: number): void {
  const refuse = (reason: string): never => {
    throw new WordwellError('unsupported', `Subwords cannot be learned: ${reason}`);
  };
  if (subwords || supervised)
    refuse(`the model ${supervised ? 'is a classifier' : 'has n-grams already'}. Leave out --learn-subwords.`);
  if (codec.encoding !== 'float32') refuse(`the rows are ${codec.encoding}. Learn them first, and shrink afterwards.`);
  if (words < MIN_WORDS) refuse(`the model has ${words} words, and at least ${MIN_WORDS} are needed.`);
}

function targetsOf(rows: ModelRows, ranks: readonly number[]): Targets {
  return {
    dimensions: rows.dimensions,
    vocabulary: Vocabulary.from(ranks.map((rank) => rows.vocabulary.word(rank))),
    vector: (index, into) => rows.codec.decode(rows.wordRow(ranks[index]), 0, into),
  };
}

/** Word vectors share a direction, so even their average comes near each of them; that is the figure to beat. */
function meanCosines(
  { dimensions, vocabulary, vector }: Targets,
  subwords: SubwordRows,
  { codec }: ModelRows,
): { composed: number; baseline: number } {
  const kept = new Set(subwords.kept);
  const buckets: Buckets = {
    ...subwords,
    read(bucket: number, into: Float32Array): boolean {
      if (kept.has(bucket)) codec.decode(subwords.row(bucket), 0, into);
      return kept.has(bucket);
    },
  };
  const all = new RowSum(dimensions);
  for (let index = 0; index < vocabulary.size; index++) {
    vector(index, all.row);
    all.add();
  }
  const average = all.mean();
  const sum = new RowSum(dimensions);
  const real = new Float32Array(dimensions);
  let composed = 0;
  let baseline = 0;
  for (let index = 0; index < vocabulary.size; index++) {
    vector(index, real);
    sum.reset();
    addNgramRows(vocabulary.word(index), buckets, sum);
    composed += cosine(sum.mean(), real) / vocabulary.size;
    baseline += cosine(average, real) / vocabulary.size;
  }
  return { composed, baseline };
}
