import {
  codebookStart,
  decodeAxes,
  type GradedQuantizer,
  LENGTH_BYTES,
  MAX_PART_WIDTH,
  PART_WIDTHS,
} from '../formats/codecs/graded-pq.js';
import { CENTROIDS } from '../formats/codecs/pq.js';
import { PairedMatrix } from '../kernels/codecs.js';
import { type DirectionKernels, paddedLength } from '../kernels/directions.js';
import { allocate, instantiate, roundUp } from '../kernels/wasm.js';

/** An axis's usual value, in the steps of an int8 centroid. Five times as much still fits. */
export const USUAL_STEPS = 24;
const MAX_STEPS = 127;
const SEARCH_LENGTH = MAX_PART_WIDTH * CENTROIDS;

/** See `assembly/quantize.ts`. */
interface QuantizeKernels {
  nearest(point: number, width: number, centroids: number): number;
}

/** Turns rows into the codes that `gradedCodecs` reads. */
export class GradedEncoder {
  /** The row last projected, in steps along each axis. */
  readonly point: Int16Array;
  readonly #codebooks: Int8Array;
  /** The squared length of a step along each axis. */
  readonly #squaredSteps: Float32Array;
  readonly #views: { row: Float32Array; axes: Float32Array; shares: Float32Array; search: Int16Array };
  readonly #math: DirectionKernels;
  readonly #kernels: QuantizeKernels;
  readonly #codes: Uint8Array;
  readonly #length = new Float32Array(1);
  readonly #lengthBits = new Uint32Array(this.#length.buffer);

  constructor({ axes, codebooks }: Omit<GradedQuantizer, 'grades'>, dimensions: number) {
    const steps = decodeAxes(axes, dimensions);
    const length = paddedLength(dimensions);
    const { memory, views } = allocate({
      row: [Float32Array, length],
      axes: [Float32Array, roundUp(steps.length, 4) * length],
      shares: [Float32Array, length],
      point: [Int16Array, steps.length],
      search: [Int16Array, (MAX_PART_WIDTH + 1) * SEARCH_LENGTH],
    });
    this.#views = views;
    this.point = views.point;
    this.#math = instantiate('directions', memory);
    this.#kernels = instantiate('quantize', memory);
    this.#codebooks = codebooks;
    this.#codes = new Uint8Array(LENGTH_BYTES + steps.length);
    this.#squaredSteps = Float32Array.from(steps, (step) => step.reduce((sum, value) => sum + value * value, 0));
    for (const [index, step] of steps.entries()) {
      views.axes.set(
        step.map((value) => value / this.#squaredSteps[index]),
        index * length,
      );
    }
    for (const width of PART_WIDTHS) this.loadCodebook(width);
  }

  /** Takes up a change to the centroids of one width. */
  loadCodebook(width: number): void {
    const start = codebookStart(width);
    const value = (row: number, centroid: number): number => this.#codebooks[start + centroid * width + row];
    new PairedMatrix(width, CENTROIDS).fill(this.#views.search.subarray(width * SEARCH_LENGTH), value);
  }

  /** Sets `point` to a row along its first axes, scaled to suit the codebooks. Returns the row's length. */
  project(values: Float32Array, axisCount: number): number {
    const { row, axes, shares } = this.#views;
    row.set(values);
    const length = this.#math.resize(row.byteOffset, row.byteLength, 1);
    this.#math.project(row.byteOffset, row.byteLength, axes.byteOffset, axisCount, shares.byteOffset);
    let [squares, peak] = [0, 0];
    for (let at = 0; at < axisCount; at++) {
      squares += shares[at] * shares[at];
      peak = Math.max(peak, Math.abs(shares[at]));
    }
    const gain = peak > 0 ? Math.min(USUAL_STEPS / Math.sqrt(squares / axisCount), MAX_STEPS / peak) : 0;
    for (let at = 0; at < axisCount; at++) this.point[at] = Math.floor(gain * shares[at] + 0.5);
    return length;
  }

  /** The nearest centroid to a part of `point`, plus 256 times its squared distance. */
  nearest(start: number, width: number): number {
    const centroids = this.#views.search.byteOffset + 2 * width * SEARCH_LENGTH;
    return this.#kernels.nearest(this.point.byteOffset + 2 * start, width, centroids);
  }

  /** An encoder for one grade. A decoded row is as long as the original. The codes are valid until the next call. */
  forGrade(widths: Uint8Array): (values: Float32Array) => Uint8Array {
    const axisCount = widths.reduce((sum, width) => sum + width, 0);
    const starts = Uint32Array.from(widths, codebookStart);
    const codes = this.#codes.subarray(0, LENGTH_BYTES + widths.length);
    const [codebooks, squaredSteps] = [this.#codebooks, this.#squaredSteps];
    return (values) => {
      const length = this.project(values, axisCount);
      let squares = 0;
      for (let part = 0, axis = 0; part < widths.length; part++) {
        const width = widths[part];
        const code = this.nearest(axis, width) & 0xff;
        codes[LENGTH_BYTES + part] = code;
        for (let at = starts[part] + code * width, end = at + width; at < end; at++) {
          squares += codebooks[at] * codebooks[at] * squaredSteps[axis++];
        }
      }
      this.#length[0] = squares > 0 ? length / Math.sqrt(squares) : 0;
      const rounded = (this.#lengthBits[0] + 0x8000) >>> 16;
      codes[0] = rounded;
      codes[1] = rounded >>> 8;
      return codes;
    };
  }
}
