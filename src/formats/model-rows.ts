import type { NgramSettings } from '../subwords/ngrams.js';
import type { RowCodec } from './codecs/row-codec.js';
import type { Vocabulary } from './vocabulary.js';

export const MAX_DIMENSIONS = 4096;

/**
 * A model on its way somewhere. Readers, the trainer and the shrinker yield this; the store builder and the file
 * writers take it. Rows are fetched one at a time and in any order, so no model is ever held in memory.
 */
export interface ModelRows {
  readonly dimensions: number;
  /** Most frequent first. A repeated word is allowed: the first wins. */
  readonly vocabulary: Vocabulary;
  /** How often each word occurred in training, if the source says. */
  readonly counts?: ArrayLike<number>;
  /** How all rows are encoded. */
  readonly codec: RowCodec;
  /**
   * A word's encoded row, valid until the next row is fetched. This is its finished vector, except in a supervised
   * model, where it is the word's own input row, because prediction averages those.
   */
  wordRow(rank: number): Uint8Array;
  readonly subwords?: SubwordRows;
  readonly supervised?: Supervised;
  readonly facts: ModelFacts;
}

/** Present whenever a model has hashed rows, even if only word n-grams use them (`maxn` 0). */
export interface SubwordRows extends NgramSettings {
  /** The buckets that have a row, ascending; all of them if left out. */
  readonly kept?: Uint32Array;
  /** The encoded row of a kept bucket, valid until the next row is fetched. */
  row(bucket: number): Uint8Array;
}

/** What prediction needs beyond the input rows. */
export interface Supervised {
  readonly loss: 'hs' | 'ns' | 'softmax' | 'ova';
  readonly wordNgrams: number;
  /** As stored, prefix included. */
  readonly labels: readonly string[];
  readonly labelCounts: readonly number[];
  /** One row per label. */
  readonly output: Float32Array;
}

/** What is known about a model besides its numbers. A store keeps all of it in its manifest. */
export interface ModelFacts {
  /** Where the rows came from: a file format such as `fasttext` or `glove-text`, or `trained`, or `shrunk`. */
  readonly format: string;
  /** The length of the training text, if known. */
  readonly tokens?: number;
  /** A BCP 47 code. Guessed from the vocabulary if left out. */
  readonly language?: string;
  /** True if the training text was lower-cased here, so that input must be too. */
  readonly lowercase?: boolean;
  /** True if `counts` were estimated from ranks. */
  readonly countsEstimated?: boolean;
  /** The settings it was made with, such as fastText's arguments. */
  readonly settings?: Readonly<Record<string, string | number | boolean>>;
  /** Oddities met and put up with while reading, as whole sentences. */
  readonly notes?: readonly string[];
}
