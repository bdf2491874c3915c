import { lowerCase } from '../text/casing.js';
import { normalize } from '../text/normalize.js';
import { tokenize } from '../text/tokenize.js';

// Saved heads depend on everything in this file: a change needs a new format version.
export const BUCKETS = 2 ** 22;
/** Features come from this many characters at the start of a text, which bounds the time that one can take. */
export const FEATURE_LENGTH = 32_768;
/** A word's first letters stand in for its stem, which matters most in Turkish. */
const SHORTEST_PREFIX = 3;
const LONGEST_PREFIX = 6;
/** A token has at least one character for each feature, except a token of one, which has two. */
export const MAX_FEATURES = 2 * FEATURE_LENGTH;

const FNV_OFFSET = 2166136261 | 0;
const FNV_PRIME = 16777619;
const PREFIX_SALT = 0x5bd1e995;
const DOTLESS_I = 0x131;
const DOTTED_I = 0x69;

const buckets = new Uint32Array(MAX_FEATURES);
/** One bit a bucket, set while a text is read. */
const taken = new Uint8Array(BUCKETS / 8);
let count = 0;

function add(hash: number): void {
  const bucket = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> 10;
  if (taken[bucket >>> 3] & (1 << (bucket & 7)) || count === MAX_FEATURES) return;
  taken[bucket >>> 3] |= 1 << (bucket & 7);
  buckets[count++] = bucket;
}

/**
 * The buckets of a text's words, word beginnings and bigrams, each once; valid until the next call. Case is ignored,
 * `ı` counts as `i` since a capital I could be either, and all numbers are one word.
 */
export function featuresOf(text: string): Uint32Array {
  count = 0;
  let previous: number | undefined;
  for (const token of tokenize(lowerCase(normalize(text.slice(0, FEATURE_LENGTH)), undefined))) {
    const word = token[0] >= '0' && token[0] <= '9' ? '0' : token;
    let hash = FNV_OFFSET;
    for (let length = 1; length <= word.length; length++) {
      const code = word.charCodeAt(length - 1);
      hash = Math.imul(hash ^ (code === DOTLESS_I ? DOTTED_I : code), FNV_PRIME);
      if (length >= SHORTEST_PREFIX && length <= LONGEST_PREFIX) add(hash ^ PREFIX_SALT);
    }
    add(hash);
    if (previous !== undefined) add((Math.imul(previous ^ (previous >>> 13), FNV_PRIME) + hash) | 0);
    previous = hash;
  }
  for (let at = 0; at < count; at++) taken[buckets[at] >>> 3] = 0;
  return buckets.subarray(0, count);
}

/** The features that a head has weights for, and how much each counts. */
export class FeatureTable {
  /** One more than each bucket's place in the table, or 0. */
  readonly #places = new Uint32Array(BUCKETS);

  constructor(
    readonly buckets: Uint32Array,
    readonly scales: Float32Array,
  ) {
    for (let place = 0; place < buckets.length; place++) this.#places[buckets[place]] = place + 1;
  }

  /** -1 if the bucket has no weights. */
  placeOf(bucket: number): number {
    return this.#places[bucket] - 1;
  }

  /** Writes a text's known features as a sparse unit vector, from `start` on, and returns where they end. */
  encode(features: Uint32Array, places: Uint32Array, values: Float32Array, start: number): number {
    let [end, squares] = [start, 0];
    for (let at = 0; at < features.length; at++) {
      const place = this.placeOf(features[at]);
      if (place < 0) continue;
      places[end] = place;
      values[end] = this.scales[place];
      squares += values[end] * values[end++];
    }
    const norm = Math.sqrt(squares);
    for (let at = start; at < end; at++) values[at] /= norm;
    return end;
  }
}
