// float16 and int8: a float32 scale, then each value divided by it and rounded.
import type { CodecKernels } from '../../kernels/codecs.js';
import { allocate, instantiate } from '../../kernels/wasm.js';
import type { RowCodec } from './row-codec.js';

const SCALE_BYTES = 4;
/** The gap between the exponent biases of a float and a half. */
const HALF_TO_FLOAT = 2 ** 112;
const SMALLEST_NORMAL_HALF = 2 ** -14;
/** A stored scale makes the largest value this large, in the range where a half keeps all its digits. */
const HALF_PEAK = 2 ** 14;

export interface RowEncoder extends RowCodec {
  /** The row is valid until the next call. */
  encode(values: Float32Array): Uint8Array;
}

export function float16Codec(dimensions: number): RowEncoder {
  return scaledCodec('float16', dimensions, (values, peak, row) => {
    const scale = Math.max(2 ** Math.floor(Math.log2(peak)) / HALF_PEAK, 2 ** -126);
    const halves = new Uint16Array(row.buffer, row.byteOffset + SCALE_BYTES, dimensions);
    for (let at = 0; at < dimensions; at++) halves[at] = toHalf(values[at] / scale);
    return scale;
  });
}

export function int8Codec(dimensions: number): RowEncoder {
  return scaledCodec('int8', dimensions, (values, peak, row) => {
    // A little under, so that 127 steps never round up to infinity.
    const scale = Math.max(Math.fround(peak / 127.001), 2 ** -126);
    for (let at = 0; at < dimensions; at++) row[SCALE_BYTES + at] = Math.floor(values[at] / scale + 0.5);
    return scale;
  });
}

function scaledCodec(
  encoding: 'float16' | 'int8',
  dimensions: number,
  round: (values: Float32Array, peak: number, row: Uint8Array) => number,
): RowEncoder {
  const rowBytes = SCALE_BYTES + (encoding === 'float16' ? 2 : 1) * dimensions;
  const { memory, views } = allocate({ row: [Uint8Array, rowBytes], values: [Float32Array, dimensions] });
  const kernels = instantiate<CodecKernels>('codecs', memory);
  const widen = encoding === 'float16' ? kernels.widenFloat16 : kernels.widenInt8;
  const scale = new Float32Array(memory.buffer, views.row.byteOffset, 1);
  const [from, to] = [views.row.byteOffset + SCALE_BYTES, views.values.byteOffset];
  const encoded = new Uint8Array(rowBytes);
  return {
    encoding,
    rowBytes,
    parameters: new Uint8Array(0),
    encode(values: Float32Array): Uint8Array {
      let peak = 0;
      for (let at = 0; at < dimensions; at++) peak = Math.max(peak, Math.abs(values[at]));
      new DataView(encoded.buffer).setFloat32(0, round(values, peak, encoded), true);
      return encoded;
    },
    decode(source: Uint8Array, start: number, into: Float32Array): void {
      views.row.set(new Uint8Array(source.buffer, source.byteOffset + start, rowBytes));
      widen(to, from, dimensions, scale[0]);
      into.set(views.values);
    },
  };
}

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

/** Rounds to the nearest half, ties to even. Subnormal halves are slow to widen and here negligible, so they become 0. */
function toHalf(value: number): number {
  if (Math.abs(value) < SMALLEST_NORMAL_HALF) return 0;
  float[0] = value / HALF_TO_FLOAT;
  const bits = floatBits[0];
  const rounded = ((bits & 0x7fffffff) + 0xfff + ((bits >>> 13) & 1)) >>> 13;
  // Rounding the very largest values up could make them infinite when scaled back.
  return ((bits >>> 16) & 0x8000) | Math.min(rounded, 0x77ff);
}
