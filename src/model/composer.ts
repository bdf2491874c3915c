import type { Store } from '../store/store.js';
import type { Buckets } from '../subwords/compose.js';
import { forEachNgram } from '../subwords/ngrams.js';
import { type Learner, TextSum } from './text-sum.js';

const CACHE_BYTES = 64_000_000;

export type Composer = Pick<Store, 'compose'>;

export const composerOf = (store: Store): Composer =>
  store.composesInPlace ? store : new CachedComposer(store.buckets);

/**
 * `Store.compose` over a cache of bucket rows. A Turkish text is full of unknown words that share most of their
 * n-grams, and decoding those again for each word would be most of the work.
 */
class CachedComposer implements Learner {
  readonly #buckets?: Buckets;
  #rows?: TextSum;

  constructor(buckets: Buckets | undefined) {
    this.#buckets = buckets;
  }

  compose(word: Uint8Array, into: Float32Array): boolean {
    if (!this.#buckets) return false;
    const ngrams = { tokens: 0, buckets: this.#buckets.bucket };
    this.#rows ??= new TextSum(into.length, this, { ngrams, cacheBytes: CACHE_BYTES });
    const rows = this.#rows;
    rows.reset();
    forEachNgram(word, this.#buckets, (bucket) => rows.addBucket(bucket));
    const found = rows.average();
    into.set(rows.sum);
    return found;
  }

  fillRow(bucket: number): boolean {
    const { row } = this.#rows as TextSum;
    if (this.#buckets?.read(bucket, row)) return true;
    // A sparse model's absent row is zeros, and counts in the mean.
    row.fill(0);
    return Boolean(this.#buckets?.sparse);
  }
}
