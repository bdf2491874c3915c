import { bytesOf } from '../formats/codecs/float32.js';
import type { Store } from '../store/store.js';
import type { Composer } from '../subwords/compose.js';
import { forEachNgram, hashBytes } from '../subwords/ngrams.js';
import { lowerCase, titleCase, upperCase } from '../text/casing.js';
import { isWord, tokenize } from '../text/tokenize.js';
import { composerOf } from './composer.js';
import { addText, type Pooler } from './text-pooler.js';
import { type Learner, TextSum } from './text-sum.js';

// These were chosen on the STS benchmark's training splits. Users store text vectors: changing one changes them all.
/** A word of frequency p weighs SMOOTHING / (SMOOTHING + p). */
const SMOOTHING = 1e-3;
/** A word seen this often gets half of its signature. */
const RARE_COUNT = 50;
/** Counts estimated from ranks assume the smallest corpus that could give the vocabulary; published ones are larger. */
const ESTIMATE_FACTOR = 10;
/** Words that begin with the same letters share a signature, which brings inflected forms together. */
const STEM_LENGTH = 5;
/** Longer unknown tokens are hashes or encoded data, and costly to compose. */
const MAX_COMPOSED_LENGTH = 100;

/** Where a token's vector comes from. */
interface Source {
  readonly lower: string;
  /** The vocabulary's spellings of it, the most frequent first. Empty if it is composed from n-grams. */
  readonly spellings: Uint8Array[];
  /** The spellings' counts together. */
  readonly count: number;
}

/**
 * Case is ignored, because `The`, `IŞIK` and a headline's capitals say nothing about meaning. `into` receives the
 * vector of the first spelling.
 */
function findSource(store: Store, token: string, into?: Float32Array): Source {
  const { language } = store.manifest.facts;
  const lower = lowerCase(token, language);
  const spellings: Uint8Array[] = [];
  let [count, highest] = [0, -1];
  const consider = (form: string): void => {
    const bytes = Buffer.from(form);
    const found = (into ? store.vector(bytes, into) : store.entry(bytes))?.count;
    if (found === undefined) return;
    if (found > highest) spellings.unshift(bytes);
    else spellings.push(bytes);
    highest = Math.max(highest, found);
    count += found;
  };
  consider(lower);
  if (spellings.length === 0 || store.manifest.text.cased) {
    const [title, upper] = [titleCase(token, language), upperCase(lower, language)];
    if (title !== lower) consider(title);
    if (upper !== title && upper !== lower) consider(upper);
    if (spellings.length === 0 && ![lower, title, upper].includes(token)) consider(token);
  }
  if (into && spellings.length > 1) store.vector(spellings[0], into);
  return { lower, spellings, count };
}

const isNumber = (word: string): boolean => /^\d/.test(word);

/** An unknown `don't` would weigh as much as a rare word, and the n-grams of a number say nothing of its value. */
const isComposable = (word: string): boolean =>
  word.length <= MAX_COMPOSED_LENGTH && !word.includes("'") && !isNumber(word);

/**
 * The vocabulary words and buckets that a token's part in a text vector depends on. A store that keeps these, with
 * their counts and this store's text statistics, gives the same bits.
 */
export function tokenSources(store: Store, token: string): { words: Uint8Array[]; buckets: number[] } {
  if (!isWord(token)) return { words: [], buckets: [] };
  const { lower, spellings } = findSource(store, token);
  const buckets: number[] = [];
  if (spellings.length === 0 && store.buckets && isComposable(lower)) {
    forEachNgram(Buffer.from(lower), store.buckets, (bucket) => buckets.push(bucket));
  }
  return { words: spellings, buckets };
}

/**
 * The default pooling. Each word's unit vector loses what all words have in common, and is weighed by its rarity.
 * A rare word's vector says little, so it also gets a signature, a fixed random direction that matches only itself.
 */
export class WeightedPooler implements Pooler, Learner {
  readonly text: TextSum;
  readonly #store: Store;
  readonly #compose: Composer;
  readonly #directions: number;

  constructor(store: Store) {
    const statistics = store.manifest.text;
    const [mean, directions] = [statistics.mean, statistics.directions].map((rows) => Buffer.from(rows, 'base64'));
    this.#store = store;
    this.#compose = composerOf(store);
    this.#directions = directions.length / mean.length;
    // The mean, the directions, then room for a row's share of each.
    const constants = (mean.length + directions.length) / 4 + this.#directions;
    this.text = new TextSum(store.manifest.dimensions, this, { constants });
    bytesOf(this.text.constants).set(Buffer.concat([mean, directions]));
  }

  add(text: string): Iterable<void> | undefined {
    return addText(this.text, text, false);
  }

  finish(): boolean {
    this.text.finish();
    return this.text.math.resize(this.text.sum.byteOffset, this.text.rowBytes, 1) > 0;
  }

  addPiece(piece: string): number {
    const tokens = tokenize(piece);
    for (const token of tokens) if (isWord(token)) this.text.addWord(token);
    return tokens.length;
  }

  fillRow(token: string): boolean {
    const store = this.#store;
    const { row, rowBytes, math } = this.text;
    const { lower, spellings, count } = findSource(store, token, row);
    const numeric = isNumber(lower);
    const read = spellings.length > 0 || (isComposable(lower) && this.#compose(Buffer.from(lower), row));
    if (read && math.resize(row.byteOffset, rowBytes, 1) > 0) this.#removeCommon();
    // Its signature alone, so that a word counts even where a shrink has dropped all its n-grams.
    else if (numeric || (store.buckets?.maxn && isComposable(lower))) row.fill(0);
    else return false;

    const stem = numeric ? lower : lower.slice(0, STEM_LENGTH);
    const seen = store.manifest.facts.countsEstimated ? ESTIMATE_FACTOR * count : count;
    // An unknown number has only its signature, which is made as long as a vector and a signature together.
    const signature = numeric && !read ? Math.SQRT2 : RARE_COUNT / (RARE_COUNT + seen);
    math.addSigns(row.byteOffset, row.length, hashBytes(Buffer.from(stem)), signature / Math.sqrt(row.length));
    const weight = SMOOTHING / (SMOOTHING + count / store.manifest.tokens);
    this.text.scale(row, weight);
    return true;
  }

  #removeCommon(): void {
    const { row, rowBytes, math, constants } = this.text;
    const directions = constants.byteOffset + rowBytes;
    const shares = directions + this.#directions * rowBytes;
    math.addScaled(row.byteOffset, constants.byteOffset, rowBytes, -1);
    math.project(row.byteOffset, rowBytes, directions, this.#directions, shares);
    math.subtract(row.byteOffset, rowBytes, directions, this.#directions, shares);
    math.resize(row.byteOffset, rowBytes, 1);
  }
}
