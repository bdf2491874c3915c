import { dot } from '../model/cosine.js';
import type { JobOptions } from '../progress.js';
import type { Store } from '../store/store.js';
import { forEachNgram } from '../subwords/ngrams.js';
import { withRoom } from '../train/word-table.js';
import type { Tables } from './needs.js';
import { forEachPaced } from './pace.js';

/** Words rarer than this many are weighed only if a corpus asks for them, or there is room for them. */
const MIN_WORDS = 300_000;
const SAMPLE_WORDS = 2048;
/** Beyond this frequency a word matters no more, as in pooling. */
const SATURATION = 1e-3;

/** What a size limit needs to know of the parent's most frequent words, read once. */
export class Survey {
  readonly words: number;
  /** Each word's share of what general text means. */
  readonly shares: Float32Array;
  /** The squared length of each bucket's row, where a surveyed word uses it. */
  readonly energies: Float32Array;
  /** Word w's buckets are `buckets[starts[w], starts[w + 1])`. */
  readonly starts: Uint32Array;
  buckets: Uint32Array = new Uint32Array(0);

  static async of(store: Store, maxBytes: number, job: JobOptions): Promise<Survey> {
    const survey = new Survey(store, maxBytes);
    await survey.#readWords(job);
    await survey.#readBuckets(job);
    return survey;
  }

  private constructor(
    readonly store: Store,
    maxBytes: number,
  ) {
    const { words, dimensions, subwords } = store.manifest;
    this.words = Math.min(words, Math.max(MIN_WORDS, Math.ceil(maxBytes / (50 + dimensions / 2))));
    this.shares = new Float32Array(this.words);
    this.starts = new Uint32Array(this.words + 1);
    this.energies = new Float32Array(subwords?.maxn ? subwords.bucket : 0);
  }

  /** Rows to learn precisions from: words that lean towards the frequent, and an n-gram of each. */
  sample(): Tables<Float32Array[]> {
    const { store, starts } = this;
    const sample: Tables<Float32Array[]> = { words: [], buckets: [] };
    const count = Math.min(SAMPLE_WORDS, this.words);
    for (let index = 0; index < count; index++) {
      const rank = index + Math.floor((this.words - count) * (index / count) ** 2);
      const [word, ngram] = [0, 1].map(() => new Float32Array(store.manifest.dimensions));
      store.vectorAt(rank, word);
      const ngrams = starts[rank + 1] - starts[rank];
      if (ngrams > 0) store.buckets?.read(this.buckets[starts[rank] + (index % ngrams)], ngram);
      if (dot(word, word) > 0) sample.words.push(word);
      if (dot(ngram, ngram) > 0) sample.buckets.push(ngram);
    }
    return sample;
  }

  async #readWords(job: JobOptions): Promise<void> {
    const { store, shares, starts } = this;
    let [length, total] = [0, 0];
    const add = (bucket: number): void => {
      this.buckets = withRoom(this.buckets, length + 1);
      this.buckets[length++] = bucket;
    };
    await forEachPaced('Weighing words', this.words, job, (rank) => {
      const word = store.vocabulary.word(rank);
      const frequency = (store.entry(word)?.count ?? 0) / store.manifest.tokens;
      shares[rank] = frequency / (SATURATION + frequency);
      total += shares[rank];
      if (store.buckets) forEachNgram(word, store.buckets, add);
      starts[rank + 1] = length;
    });
    shares.set(shares.map((share) => share / total));
    this.buckets = this.buckets.subarray(0, length);
  }

  async #readBuckets(job: JobOptions): Promise<void> {
    const { store, energies } = this;
    const row = new Float32Array(store.manifest.dimensions);
    for (const bucket of this.buckets) energies[bucket] = 1;
    await forEachPaced('Weighing n-grams', energies.length, job, (bucket) => {
      if (energies[bucket] > 0) energies[bucket] = store.buckets?.read(bucket, row) ? dot(row, row) : 0;
    });
  }
}
