import { allocate, instantiate } from './wasm.js';

/** The most that one value takes, as in `-0.00000123456789,`. */
export const MAX_PRINTED_BYTES = 18;
const MAX_VALUES = 1 << 16;

interface PrintKernels {
  prepare(): void;
  printFloats(values: number, count: number, separator: number, to: number): number;
}

const { memory, views } = allocate({
  values: [Float32Array, MAX_VALUES],
  text: [Uint8Array, MAX_VALUES * MAX_PRINTED_BYTES],
});
const kernels = instantiate<PrintKernels>('print', memory);
kernels.prepare();
const text = Buffer.from(memory.buffer, views.text.byteOffset, views.text.length);

function print(values: Float32Array, separator: string): number {
  views.values.set(values);
  const end = kernels.printFloats(views.values.byteOffset, values.length, separator.charCodeAt(0), text.byteOffset);
  return end - text.byteOffset;
}

/**
 * Writes a finite vector into `target` as decimals that parse back to the same float32 bits, and returns where they
 * end. `JSON.stringify` is twenty times slower, and prints seventeen digits where nine at most are needed.
 */
export function writeFloats(values: Float32Array, separator: ',' | ' ', target: Uint8Array, at: number): number {
  return at + text.copy(target, at, 0, print(values, separator));
}

/** The same as a string. */
export function floatsText(values: Float32Array, separator: ',' | ' '): string {
  return text.toString('latin1', 0, print(values, separator));
}
