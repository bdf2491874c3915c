import type { RowSum } from '../kernels/row-sum.js';
import { forEachNgram, type NgramSettings } from './ngrams.js';

/** Hashed rows, wherever they are kept. */
export interface Buckets extends NgramSettings {
  /** Reads a bucket's row, or returns false if it was pruned. */
  read(bucket: number, into: Float32Array): boolean;
}

/** Builds a vector from a word's n-grams alone, or returns false where fastText would give zeros. */
export type Composer = (word: Uint8Array, into: Float32Array) => boolean;

/** Adds a word's n-gram rows to a sum. A pruned bucket does not count towards the mean, as in fastText. */
export function addNgramRows(word: Uint8Array, buckets: Buckets, sum: RowSum): void {
  forEachNgram(word, buckets, (bucket) => {
    if (buckets.read(bucket, sum.row)) sum.add();
    else if (buckets.sparse) sum.count++;
  });
}
