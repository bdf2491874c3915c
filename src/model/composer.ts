import type { Store } from '../store/store.js';
import type { Buckets, Composer } from '../subwords/compose.js';
import { forEachNgram } from '../subwords/ngrams.js';
import { type Learner, TextSum } from './text-sum.js';

const CACHE_BYTES = 32_000_000;

const cached = new WeakMap<Store, Composer>();

const withoutNgrams: Composer = () => false;

/** The quickest way to compose a store's unknown words. */
export function composerOf(store: Store): Composer {
  if (store.compose) return store.compose;
  if (!store.buckets) return withoutNgrams;
  let composer = cached.get(store);
  if (!composer) {
    composer = new CachedComposer(store.buckets).compose;
    cached.set(store, composer);
  }
  return composer;
}

/**
 * Composes over a cache of bucket rows. Unknown words, Turkish ones above all, share most of their
 * n-grams, and decoding those again for each word would be most of the work.
 */
class CachedComposer implements Learner {
  readonly #buckets: Buckets;
  #rows?: TextSum;

  constructor(buckets: Buckets) {
    this.#buckets = buckets;
  }

  readonly compose: Composer = (word, into) => {
    const ngrams = { tokens: 0, buckets: this.#buckets.bucket };
    this.#rows ??= new TextSum(into.length, this, { ngrams, cacheBytes: CACHE_BYTES });
    const rows = this.#rows;
    rows.reset();
    forEachNgram(word, this.#buckets, (bucket) => rows.addBucket(bucket));
    rows.average();
    into.set(rows.sum);
    return into.some((value) => value !== 0);
  };

  fillRow(bucket: number): boolean {
    const { row } = this.#rows as TextSum;
    if (this.#buckets.read(bucket, row)) return true;
    // A sparse model's absent row is zeros, and counts in the mean.
    row.fill(0);
    return Boolean(this.#buckets.sparse);
  }
}
