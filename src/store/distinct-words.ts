import { WordwellError } from '../errors.js';
import type { ModelRows } from '../formats/model-rows.js';
import { type Vocabulary, VocabularyBuilder } from '../formats/vocabulary.js';
import { ranksInKeyOrder } from './keys.js';

/** The usual minimum count in training. */
const RAREST_COUNT = 5;

/** The words that a store will hold, ranked anew without the repeats. */
export interface DistinctWords {
  readonly vocabulary: Vocabulary;
  /** Each word's rank in the source. */
  readonly sourceRanks: Uint32Array;
  /** The new ranks in key order. */
  readonly keyOrder: Uint32Array;
  readonly counts: Float64Array;
  /** The sum of the counts, words past the limit included. */
  readonly tokens: number;
  readonly repeats: number;
}

export function distinctWords({ vocabulary, counts }: ModelRows, limit = vocabulary.size): DistinctWords {
  const taken = Math.min(limit, vocabulary.size);
  if (taken === 0) throw new WordwellError('invalid_data', 'The model has no words.');
  const sorted = ranksInKeyOrder(vocabulary, taken);
  const sourceRanks = sorted.slice().sort();
  const newRanks = new Uint32Array(taken);
  const builder = new VocabularyBuilder();
  sourceRanks.forEach((sourceRank, rank) => {
    newRanks[sourceRank] = rank;
    builder.add(vocabulary.bytes, vocabulary.offsets[sourceRank], vocabulary.offsets[sourceRank + 1]);
  });

  // Files without counts list their words by falling frequency, so Zipf's law gives a fair estimate.
  const countOf = (rank: number): number =>
    counts ? Math.max(1, counts[rank]) : Math.round((RAREST_COUNT * vocabulary.size) / (rank + 1));
  let tokens = 0;
  for (let rank = 0; rank < vocabulary.size; rank++) tokens += countOf(rank);

  return {
    vocabulary: builder.finish(),
    sourceRanks,
    keyOrder: sorted.map((sourceRank) => newRanks[sourceRank]),
    counts: new Float64Array(sourceRanks).map(countOf),
    tokens,
    repeats: taken - sorted.length,
  };
}
