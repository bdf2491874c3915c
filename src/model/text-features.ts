import { formatCount, WordwellError } from '../errors.js';
import type { Store } from '../store/store.js';
import { forEachNgram } from '../subwords/ngrams.js';
import { addText, type Pooler } from './text-pooler.js';
import { type Learner, TextSum } from './text-sum.js';

const MAX_WORDS = 1_000_000;
const NGRAMS_PER_PAUSE = 1024;
const END_OF_LINE = /(?:^|[\t-\r ])<\/s>(?:$|[\t-\r ])/;

/**
 * The hidden vector of a supervised fastText model, bit for bit: the mean of the rows of a line's words, their
 * character n-grams and its word n-grams. It is both the sentence vector and what labels are predicted from.
 */
export class FeaturePooler implements Pooler, Learner {
  readonly text: TextSum;
  readonly #store: Store;
  readonly #labels: ReadonlySet<string>;
  readonly #wordNgrams: number;

  constructor(store: Store) {
    const { dimensions, supervised } = store.manifest;
    const buckets = store.buckets?.bucket ?? 0;
    this.#store = store;
    this.#labels = new Set(supervised?.labels);
    this.#wordNgrams = buckets > 0 ? (supervised?.wordNgrams ?? 1) : 1;
    const tokens = this.#wordNgrams > 1 ? MAX_WORDS : 0;
    this.text = new TextSum(dimensions, this, { ngrams: { tokens, buckets } });
  }

  add(text: string): Iterable<void> | undefined {
    const spaced = text.replaceAll('\0', ' ');
    const end = spaced.includes('</s>') ? spaced.search(END_OF_LINE) : -1;
    const pauses = addText(this.text, `${end < 0 ? spaced : spaced.slice(0, end)} </s>`, true);
    if (pauses) return this.#addSlowly(pauses);
    this.#addWordNgrams(0, this.text.tokens);
    return undefined;
  }

  finish(): boolean {
    return this.text.average();
  }

  addPiece(word: string): number {
    const bytes = Buffer.from(word);
    const known = this.#store.entry(bytes) !== undefined;
    if (!known && (word.startsWith('__label__') || this.#labels.has(word))) return 0;
    if (known) this.text.addWord(word);
    if (this.#store.buckets) forEachNgram(bytes, this.#store.buckets, (bucket) => this.text.addBucket(bucket));
    return 1;
  }

  fillRow(key: string | number): boolean {
    const { row } = this.text;
    return Boolean(
      typeof key === 'number' ? this.#store.buckets?.read(key, row) : this.#store.row(Buffer.from(key), row),
    );
  }

  *#addSlowly(words: Iterable<void>): Generator<void> {
    yield* words;
    const { tokens } = this.text;
    if (this.#wordNgrams === 1) return;
    if (tokens > MAX_WORDS) {
      const sizes = `${formatCount(tokens)} words; with word n-grams the limit is ${formatCount(MAX_WORDS)}`;
      throw new WordwellError('limit_exceeded', `A text has ${sizes}. Split it.`);
    }
    for (let start = 0; start < tokens; start += NGRAMS_PER_PAUSE) {
      this.#addWordNgrams(start, Math.min(start + NGRAMS_PER_PAUSE, tokens));
      yield;
    }
  }

  /** Adds the n-grams that start at these tokens. */
  #addWordNgrams(from: number, to: number): void {
    const { text } = this;
    const { tokens } = text;
    const buckets = this.#store.buckets?.bucket ?? 0;
    for (let start = from; start < to; start++) {
      for (let length = 2; length <= this.#wordNgrams && start + length <= tokens; length++) {
        text.addBucket(text.pool.ngramBucket(start, length, buckets));
      }
    }
  }
}
