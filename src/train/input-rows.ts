import { bytesOf } from '../formats/codecs/float32.js';
import type { SubwordRows } from '../formats/model-rows.js';
import type { Vocabulary } from '../formats/vocabulary.js';
import type { Views } from '../kernels/wasm.js';
import { forEachNgram, type NgramSettings } from '../subwords/ngrams.js';
import { withRoom } from './word-table.js';

/** A set of buckets that no word uses. */
const UNUSED = 0;

type InputLayout = {
  readonly input: readonly [Float32ArrayConstructor, number];
  readonly terms: readonly [Uint32ArrayConstructor, number];
  readonly termStarts: readonly [Uint32ArrayConstructor, number];
};

export interface InputOptions {
  /** Whether each word has a row of its own besides its n-grams'. */
  readonly ownRows: boolean;
}

/**
 * Plans the input matrix. Buckets that no word uses get no row. Buckets that exactly the same words use receive
 * exactly the same steps, so they share a row, which weighs as much as all of them: an English word has about 25
 * n-grams and 14 such rows, and the matrix shrinks to a third. With no n-grams, a word is its own row: word2vec.
 */
export class InputRows {
  readonly #rows: number;
  /** For each word, how many rows its mean would have without sharing. */
  readonly rowCounts: Float32Array;
  /** The buckets that some word uses, in order. */
  readonly usedBuckets: Uint32Array;
  /** Where each word's terms start, and then where the last word's end. */
  readonly #termStarts: Uint32Array;
  /** Each term's row. */
  readonly #termRows: Uint32Array;
  /** How many buckets share each row. */
  readonly #shares: Uint32Array;
  /** Each bucket's row + 1, or 0. */
  readonly #bucketRows: Uint32Array;
  readonly #ngrams: NgramSettings;

  constructor(vocabulary: Vocabulary, ngrams: NgramSettings, options: InputOptions) {
    const { features, starts } = listFeatures(vocabulary, ngrams, options);
    const { sets, setCount } = groupByUsers(features, starts, ngrams.bucket + vocabulary.size);
    // Rows are numbered by first use, so those of frequent words lie together in the cache.
    const rowOfSet = new Uint32Array(setCount);
    const delegate = new Uint32Array(setCount);
    this.#rows = 0;
    this.rowCounts = new Float32Array(vocabulary.size);
    this.#termStarts = new Uint32Array(vocabulary.size + 1);
    let terms = 0;
    for (let word = 0; word < vocabulary.size; word++) {
      for (let at = starts[word]; at < starts[word + 1]; at++) {
        const set = sets[features[at]];
        if (rowOfSet[set] === 0) {
          rowOfSet[set] = ++this.#rows;
          delegate[set] = features[at];
        }
        if (delegate[set] === features[at]) features[terms++] = rowOfSet[set] - 1;
      }
      this.rowCounts[word] = starts[word + 1] - starts[word];
      this.#termStarts[word + 1] = terms;
    }
    this.#termRows = features.subarray(0, terms);
    this.#shares = new Uint32Array(this.#rows);
    for (let feature = 0; feature < sets.length; feature++) {
      sets[feature] = rowOfSet[sets[feature]];
      if (sets[feature] > 0) this.#shares[sets[feature] - 1]++;
    }
    this.#bucketRows = sets.subarray(0, ngrams.bucket);
    this.usedBuckets = placesOfNonZero(this.#bucketRows);
    this.#ngrams = ngrams;
  }

  /** The arrays that kernels need, for rows of `stride` numbers. */
  layout(stride: number): InputLayout {
    return {
      input: [Float32Array, this.#rows * stride],
      terms: [Uint32Array, 2 * this.#termRows.length],
      termStarts: [Uint32Array, this.#termStarts.length],
    };
  }

  /** Writes each term as the kernels read it: its row's address, then its weight in the word's mean. */
  writeTerms({ input, terms, termStarts }: Views<InputLayout>, stride: number): void {
    termStarts.set(this.#termStarts);
    const weights = new Float32Array(terms.buffer, terms.byteOffset, terms.length);
    for (let word = 0; word < this.rowCounts.length; word++) {
      for (let term = this.#termStarts[word]; term < this.#termStarts[word + 1]; term++) {
        const row = this.#termRows[term];
        terms[2 * term] = input.byteOffset + 4 * stride * row;
        weights[2 * term + 1] = this.#shares[row] / this.rowCounts[word];
      }
    }
  }

  /** The trained buckets. The others are zeros, and take no room. */
  subwords(matrix: Float32Array, stride: number, dimensions: number): SubwordRows {
    const bucketRows = this.#bucketRows;
    const row = (bucket: number): Uint8Array => {
      const start = (bucketRows[bucket] - 1) * stride;
      return bytesOf(matrix.subarray(start, start + dimensions));
    };
    return { ...this.#ngrams, sparse: true, kept: this.usedBuckets, row };
  }
}

function placesOfNonZero(values: Uint32Array): Uint32Array {
  const places = new Uint32Array(values.length);
  let count = 0;
  for (let place = 0; place < values.length; place++) if (values[place] !== 0) places[count++] = place;
  return places.slice(0, count);
}

/** Each word's buckets, repeats included. A word's own row is numbered as one more bucket. */
function listFeatures(
  vocabulary: Vocabulary,
  ngrams: NgramSettings,
  { ownRows }: InputOptions,
): { features: Uint32Array; starts: Uint32Array } {
  const starts = new Uint32Array(vocabulary.size + 1);
  let features = new Uint32Array(vocabulary.size);
  let length = 0;
  const add = (feature: number): void => {
    features = withRoom(features, length + 1);
    features[length++] = feature;
  };
  for (let word = 0; word < vocabulary.size; word++) {
    if (ownRows) add(ngrams.bucket + word);
    forEachNgram(vocabulary.word(word), ngrams, add);
    starts[word + 1] = length;
  }
  return { features, starts };
}

/** Partition refinement: each word in turn splits every set into the features it uses and the rest. */
function groupByUsers(
  features: Uint32Array,
  starts: Uint32Array,
  count: number,
): { sets: Uint32Array; setCount: number } {
  const sets = new Uint32Array(count).fill(UNUSED);
  /** The set that was last split off each set. */
  const offshoots = new Uint32Array(starts[starts.length - 1] + 1);
  let setCount = 1;
  for (let word = 0; word + 1 < starts.length; word++) {
    const firstNew = setCount;
    for (let at = starts[word]; at < starts[word + 1]; at++) {
      const set = sets[features[at]];
      if (offshoots[set] < firstNew) offshoots[set] = setCount++;
      sets[features[at]] = offshoots[set];
    }
  }
  return { sets, setCount };
}
