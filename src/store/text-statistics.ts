import { z } from 'zod';
import { bytesOf } from '../formats/codecs/float32.js';
import type { Vocabulary } from '../formats/vocabulary.js';
import { type DirectionKernels, paddedLength } from '../kernels/directions.js';
import { seededRandom } from '../kernels/random.js';
import { allocate, instantiate } from '../kernels/wasm.js';

const MAX_DIRECTIONS = 32;
/** The most frequent words are measured, up to this many values: 10,000 words of 300 dimensions. */
const SAMPLE_VALUES = 3_000_000;
const MAX_SAMPLE_WORDS = 20_000;
/** Fewer words than this for each direction would only fit noise. */
const WORDS_PER_DIRECTION = 50;
const ROUNDS = 6;

/**
 * What pooling needs to know of the whole model. A shrunk store inherits its parent's. Rows are little-endian float32,
 * each padded to a multiple of four values.
 */
export const TextStatistics = z.object({
  /** Whether frequent words have capitals. */
  cased: z.boolean(),
  /** The common direction: the mean of the frequent words' unit vectors. */
  mean: z.base64(),
  /** The directions in which those vary most, each as long as the root of the part to take away along it. */
  directions: z.base64(),
});
export type TextStatistics = z.infer<typeof TextStatistics>;

/** The part of a store that the statistics are measured on. */
export interface CountedVectors {
  readonly manifest: { readonly words: number; readonly dimensions: number };
  readonly vocabulary: Vocabulary;
  vectorAt(rank: number, into: Float32Array): unknown;
}

const base64 = (values: Float32Array): string => Buffer.from(bytesOf(values)).toString('base64');

/** The cost does not grow with the vocabulary, and the result is the same on every machine. */
export function measureText(store: CountedVectors): TextStatistics {
  const { dimensions } = store.manifest;
  const words = Math.min(store.manifest.words, MAX_SAMPLE_WORDS, Math.floor(SAMPLE_VALUES / dimensions));
  const count = 4 * Math.floor(Math.min(MAX_DIRECTIONS, dimensions / 3, words / WORDS_PER_DIRECTION) / 4);
  const length = paddedLength(dimensions);
  const bytes = 4 * length;
  const { memory, views } = allocate({
    sample: [Float32Array, words * length],
    mean: [Float32Array, length],
    directions: [Float32Array, count * length],
    images: [Float32Array, count * length],
    shares: [Float32Array, MAX_DIRECTIONS],
  });
  const kernels = instantiate<DirectionKernels>('directions', memory);
  const [sample, mean, directions, images, shares] = Object.values(views).map((view) => view.byteOffset);

  const rows: number[] = [];
  for (let rank = 0; rank < words; rank++) {
    store.vectorAt(rank, views.sample.subarray(rank * length, rank * length + dimensions));
    if (kernels.resize(sample + rank * bytes, bytes, 1) > 0) rows.push(sample + rank * bytes);
  }
  // Dividing by one more keeps the only word of a tiny model from being its own mean.
  for (const row of rows) kernels.addScaled(mean, row, bytes, 1 / (rows.length + 1));
  for (const row of rows) kernels.addScaled(row, mean, bytes, -1);

  // Subspace iteration: multiply by the covariance, then make the directions orthogonal again.
  const random = seededRandom(1);
  const variances = new Float32Array(count);
  views.images.set(views.images.map((_, at) => (at % length < dimensions ? random() - 0.5 : 0)));
  for (let round = 0; round <= ROUNDS; round++) {
    views.directions.fill(0);
    for (let index = 0; index < count; index++) {
      const image = images + index * bytes;
      kernels.project(image, bytes, directions, count, shares);
      kernels.subtract(image, bytes, directions, count, shares);
      variances[index] = kernels.resize(image, bytes, 1);
      kernels.addScaled(directions + index * bytes, image, bytes, 1);
    }
    views.images.fill(0);
    for (const row of round < ROUNDS ? rows : []) {
      kernels.project(row, bytes, directions, count, shares);
      kernels.spread(row, bytes, images, count, shares);
    }
  }

  // A direction keeps the weakest one's variance over its own. The floor spares vectors that span few directions.
  const weakest = Math.max(Math.min(...variances), Math.max(...variances) / 100);
  for (const [index, variance] of variances.entries()) {
    kernels.resize(directions + index * bytes, bytes, variance > weakest ? Math.sqrt(1 - weakest / variance) : 0);
  }
  return { cased: isCased(store.vocabulary, words), mean: base64(views.mean), directions: base64(views.directions) };
}

/** A lower-cased model may still have a few markers such as `UNK`. */
function isCased({ bytes, offsets }: Vocabulary, words: number): boolean {
  const capitals = bytes.toString('utf8', 0, offsets[words]).match(/\p{Lu}/gu)?.length ?? 0;
  return capitals > words / 100;
}
