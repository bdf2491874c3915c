import { allocate, instantiate } from './wasm.js';

interface ParserKernels {
  countFields(text: number, length: number): number;
  split(text: number, length: number, edges: number): number;
  parse(edges: number, count: number, values: number, powers: number): number;
}

const SPACES = new Uint8Array(64).fill(0x20);
const POWERS_OF_TEN = Array.from({ length: 129 }, (_, index) => Number(`1e${index - 64}`));

export const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Reads lines of numbers separated by spaces or tabs. Each result equals `Math.fround(Number(field))`. */
export class FloatParser {
  /** The numbers of the line parsed last. */
  readonly values: Float32Array;
  readonly #text: Uint8Array;
  readonly #edges: Uint32Array;
  readonly #powers: Float64Array;
  readonly #kernels: ParserKernels;

  constructor(count: number, maxLineBytes: number) {
    const { memory, views } = allocate({
      values: [Float32Array, count],
      powers: [Float64Array, POWERS_OF_TEN.length],
      text: [Uint8Array, maxLineBytes + SPACES.length],
      edges: [Uint32Array, maxLineBytes + 1],
    });
    this.values = views.values;
    this.#text = views.text;
    this.#edges = views.edges;
    this.#powers = views.powers;
    this.#powers.set(POWERS_OF_TEN);
    this.#kernels = instantiate('float-parser', memory);
  }

  countFields(line: Uint8Array): number {
    return this.#kernels.countFields(this.#load(line), line.length);
  }

  /** Fills `values` from a line of just that many fields. Returns the first that is no finite float32, if any. */
  parse(line: Uint8Array): string | undefined {
    const { values } = this;
    const edges = this.#edges;
    const count = this.#kernels.split(this.#load(line), line.length, edges.byteOffset);
    if (count !== values.length) return Buffer.from(line).toString();
    if (this.#kernels.parse(edges.byteOffset, count, values.byteOffset, this.#powers.byteOffset)) return undefined;
    const memory = Buffer.from(edges.buffer);
    for (let at = 0; at < count; at++) {
      if (!Number.isNaN(values[at])) continue;
      const field = memory.toString('utf8', edges[2 * at], edges[2 * at + 1]);
      values[at] = Number(field);
      if (!DECIMAL.test(field) || !Number.isFinite(values[at])) return field;
    }
    return undefined;
  }

  #load(line: Uint8Array): number {
    this.#text.set(line);
    this.#text.set(SPACES, line.length);
    return this.#text.byteOffset;
  }
}
