import { type CodecKernels, PairedMatrix } from '../../kernels/codecs.js';
import { allocate, instantiate } from '../../kernels/wasm.js';
import { CENTROIDS } from './pq.js';
import type { RowCodec } from './row-codec.js';
import { int8Codec } from './scaled.js';

/** How many axes one code byte can stand for. */
export const PART_WIDTHS = [1, 2, 3, 4, 6, 8, 12, 16] as const;
export const MAX_PART_WIDTH = 16;
/** A row starts with its length as a bfloat16, the upper half of a float32. */
export const LENGTH_BYTES = 2;

const CODEBOOK_BYTES = codebookStart(MAX_PART_WIDTH + 1);

/**
 * Product quantisation along a model's principal axes. Strong axes go in narrow parts, weak ones in wide parts or in
 * none, which needs about a third of the bytes of equal parts for the same error. Every axis is scaled to the same
 * variance, so one codebook serves all parts of a width, and a further grade of precision costs only its list of widths.
 */
export interface GradedQuantizer {
  /** The strongest first, as int8 rows. Each is as long as one step of a centroid's value along it. */
  readonly axes: Uint8Array;
  /** For each of `PART_WIDTHS`, 256 centroids of that width. */
  readonly codebooks: Int8Array;
  /** The widths of each grade's parts. */
  readonly grades: readonly Uint8Array[];
}

export function codebookStart(width: number): number {
  return PART_WIDTHS.reduce((start, other) => (other < width ? start + CENTROIDS * other : start), 0);
}

export function serializeQuantizer({ axes, codebooks, grades }: GradedQuantizer): Uint8Array {
  const lists = grades.flatMap((widths) => [...widths, 0]);
  return Buffer.concat([new Uint8Array(codebooks), Uint8Array.from([...lists, 0]), axes]);
}

export function parseQuantizer(bytes: Uint8Array): GradedQuantizer {
  const grades: Uint8Array[] = [];
  let at = CODEBOOK_BYTES;
  for (let end = bytes.indexOf(0, at); end > at; at = end + 1, end = bytes.indexOf(0, at)) {
    grades.push(bytes.subarray(at, end));
  }
  return { codebooks: new Int8Array(bytes.subarray(0, CODEBOOK_BYTES)), grades, axes: bytes.subarray(at + 1) };
}

/** The axes as floats. */
export function decodeAxes(axes: Uint8Array, dimensions: number): Float32Array[] {
  const { rowBytes, decode } = int8Codec(dimensions);
  return Array.from({ length: axes.length / rowBytes }, (_, index) => {
    const axis = new Float32Array(dimensions);
    decode(axes, index * rowBytes, axis);
    return axis;
  });
}

/** A codec for each grade. A row is its length, then a byte for each part. */
export function gradedCodecs(quantizer: GradedQuantizer, dimensions: number): RowCodec[] {
  const axes = decodeAxes(quantizer.axes, dimensions);
  const matrix = new PairedMatrix(axes.length, dimensions);
  const { memory, views } = allocate({
    codebooks: [Int8Array, CODEBOOK_BYTES],
    parts: [Uint32Array, 2 * quantizer.grades.length * axes.length],
    codes: [Uint8Array, axes.length],
    weights: [Int16Array, axes.length + MAX_PART_WIDTH],
    matrix: [Int16Array, matrix.length],
    values: [Float32Array, dimensions],
  });
  const { gatherCentroids, combine } = instantiate<CodecKernels>('codecs', memory);
  const scale = integerScale(axes);
  matrix.fill(views.matrix, (axis, dimension) => scale * axes[axis][dimension]);
  views.codebooks.set(quantizer.codebooks);
  const [codebooks, , codes, weights, matrixAt, values] = Object.values(views).map((view) => view.byteOffset);
  const length = new Float32Array(1);
  const lengthBits = new Uint32Array(length.buffer);

  return quantizer.grades.map((widths, grade) => {
    const parts = views.parts.subarray(2 * grade * axes.length);
    parts.set([...widths].flatMap((width) => [codebooks + codebookStart(width), width]));
    const [partsAt, count] = [parts.byteOffset, widths.length];
    const covered = Math.min(
      widths.reduce((sum, width) => sum + width),
      axes.length,
    );
    return {
      encoding: 'pq',
      rowBytes: LENGTH_BYTES + count,
      parameters: new Uint8Array(0),
      decode(source: Uint8Array, start: number, into: Float32Array): void {
        lengthBits[0] = (source[start] << 16) | (source[start + 1] << 24);
        for (let part = 0; part < count; part++) views.codes[part] = source[start + LENGTH_BYTES + part];
        gatherCentroids(weights, codes, partsAt, count);
        combine(values, weights, covered, matrixAt, matrix.blockBytes, dimensions, length[0] / scale);
        into.set(views.values);
      },
    };
  });
}

/** The largest factor at which the axes fit int16, and any mix of them with int8 weights fits int32. */
function integerScale(axes: readonly Float32Array[]): number {
  let [peak, widest] = [0, 0];
  for (let dimension = 0; dimension < axes[0].length; dimension++) {
    let sum = 0;
    for (const axis of axes) {
      peak = Math.max(peak, Math.abs(axis[dimension]));
      sum += Math.abs(axis[dimension]);
    }
    widest = Math.max(widest, sum);
  }
  return Math.min((2 ** 15 - 1) / peak, 2 ** 31 / (256 * widest));
}
