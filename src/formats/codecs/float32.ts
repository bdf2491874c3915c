import type { RowCodec } from './row-codec.js';

/** The same memory, as bytes. */
export function bytesOf(values: ArrayBufferView): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

export function float32Codec(dimensions: number): RowCodec {
  const rowBytes = 4 * dimensions;
  // Callers mostly reuse both arrays, and making a view costs as much as copying the row.
  let lastSource: Uint8Array | undefined;
  let lastStart = 0;
  let lastInto: Float32Array | undefined;
  let from: Uint8Array;
  let to: Uint8Array;
  return {
    encoding: 'float32',
    rowBytes,
    parameters: new Uint8Array(0),
    decode(source: Uint8Array, start: number, into: Float32Array): void {
      if (source !== lastSource || start !== lastStart) {
        from = new Uint8Array(source.buffer, source.byteOffset + start, rowBytes);
        lastSource = source;
        lastStart = start;
      }
      if (into !== lastInto) {
        to = bytesOf(into);
        lastInto = into;
      }
      to.set(from);
    },
  };
}
