import { type DirectionKernels, paddedLength } from '../kernels/directions.js';
import type { MatrixKernels } from '../kernels/matrix.js';
import { allocate, instantiate, roundUp } from '../kernels/wasm.js';
import type { JobOptions } from '../progress.js';
import { type Choice, DROPPED, EXACT, keptRows } from './allocate.js';
import { forEachPaced } from './pace.js';
import type { Survey } from './survey.js';

/** With more n-grams than this kept, few words lack any, and refitting would gain little. */
const MAX_BYTES = 1e9;
/** The share of a word's error that each pass removes. More would fit the vocabulary at other words' cost. */
const RATES = [0.4, 0.15];
/** Keeps a word whose n-grams are all common from dragging them far. */
const DAMPING = 0.25;

/**
 * The kept n-gram rows in memory, where they learn to stand in for the dropped rows: each dropped word in turn pulls
 * the mean of its n-grams towards its vector (Kaczmarz's method). Exact rows stay as they are.
 */
export class Refit {
  readonly #survey: Survey;
  /** Each bucket's address, or 0. */
  readonly #addresses: Uint32Array;
  /** How readily each bucket moves: one that many words share takes small steps. */
  readonly #mobility: Float32Array;
  readonly #values: Float32Array;
  readonly #target: Float32Array;
  readonly #sum: Float32Array;
  readonly #math: DirectionKernels;
  readonly #matrix: MatrixKernels;

  static async of(survey: Survey, buckets: Choice, words: Choice, job: JobOptions): Promise<Refit | undefined> {
    const { store } = survey;
    if (buckets.rows === 0 || 4 * buckets.rows * store.manifest.dimensions > MAX_BYTES) return undefined;
    const refit = new Refit(survey, buckets);
    const kept = keptRows(buckets);
    await forEachPaced('Reading n-grams', kept.length, job, (at) => store.buckets?.read(kept[at], refit.row(kept[at])));
    const dropped = new Uint32Array(survey.words)
      .map((_, at) => survey.words - 1 - at)
      .filter((rank) => words.members[rank] === DROPPED);
    const mobility = refit.#mobility;
    for (const rank of dropped) {
      for (let at = survey.starts[rank]; at < survey.starts[rank + 1]; at++) mobility[survey.buckets[at]]++;
    }
    for (let bucket = 0; bucket < mobility.length; bucket++) {
      const isFree = buckets.members[bucket] !== EXACT && buckets.members[bucket] !== DROPPED;
      mobility[bucket] = isFree ? mobility[bucket] ** -0.5 : 0;
    }
    await forEachPaced('Refitting n-grams', RATES.length * dropped.length, job, (step) =>
      refit.#pull(dropped[step % dropped.length], RATES[Math.floor(step / dropped.length)]),
    );
    return refit;
  }

  private constructor(survey: Survey, buckets: Choice) {
    const { dimensions } = survey.store.manifest;
    const length = paddedLength(dimensions);
    const { memory, views } = allocate({
      target: [Float32Array, roundUp(dimensions, 16)],
      sum: [Float32Array, roundUp(dimensions, 16)],
      rows: [Float32Array, buckets.rows * length],
    });
    this.#survey = survey;
    this.#addresses = new Uint32Array(buckets.members.length);
    this.#mobility = new Float32Array(buckets.members.length);
    for (const [at, bucket] of keptRows(buckets).entries())
      this.#addresses[bucket] = views.rows.byteOffset + 4 * length * at;
    this.#values = new Float32Array(memory.buffer);
    this.#target = views.target.subarray(0, dimensions);
    this.#sum = views.sum;
    this.#math = instantiate('directions', memory);
    this.#matrix = instantiate('matrix', memory);
  }

  /** A view of a kept bucket's row. */
  row(bucket: number): Float32Array {
    const start = this.#addresses[bucket] / 4;
    return this.#values.subarray(start, start + this.#target.length);
  }

  /** The cosine between a surveyed word's vector and what the kept n-grams make of it. */
  cosine(rank: number): number {
    this.#compose(rank);
    const [sum, target, { length }] = [this.#sum.byteOffset, this.#target.byteOffset, this.#sum];
    const lengths = Math.sqrt(this.#matrix.dot(sum, sum, length) * this.#matrix.dot(target, target, length));
    return lengths > 0 ? this.#matrix.dot(sum, target, length) / lengths : 0;
  }

  /** Reads a word's vector and sums its kept n-grams. Returns how readily those move, together. */
  #compose(rank: number): number {
    const { store, starts, buckets } = this.#survey;
    const [sum, bytes] = [this.#sum.byteOffset, 4 * paddedLength(this.#target.length)];
    store.vectorAt(rank, this.#target);
    this.#sum.fill(0);
    let mobility = 0;
    for (let at = starts[rank]; at < starts[rank + 1]; at++) {
      const address = this.#addresses[buckets[at]];
      if (address > 0) this.#math.addScaled(sum, address, bytes, 1);
      mobility += this.#mobility[buckets[at]];
    }
    return mobility;
  }

  #pull(rank: number, rate: number): void {
    const { starts, buckets } = this.#survey;
    const [excess, bytes] = [this.#sum.byteOffset, 4 * paddedLength(this.#target.length)];
    const step = rate / (this.#compose(rank) + DAMPING);
    this.#math.addScaled(excess, this.#target.byteOffset, bytes, starts[rank] - starts[rank + 1]);
    for (let at = starts[rank]; at < starts[rank + 1]; at++) {
      const mobility = this.#mobility[buckets[at]];
      if (mobility > 0) this.#math.addScaled(this.#addresses[buckets[at]], excess, bytes, -step * mobility);
    }
  }
}
