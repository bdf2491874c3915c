import { allocate, instantiate } from './wasm.js';

interface RowKernels {
  add(sum: number, row: number, bytes: number): void;
  scale(row: number, bytes: number, factor: number): void;
  allFinite(row: number, bytes: number): number;
}

/** Averages rows as fastText does, bit for bit: added in order in float32, then multiplied by 1 / count. */
export class RowSum {
  /** Write a row here, then call `add`. */
  readonly row: Float32Array;
  /** How many rows were added since `reset`. */
  count = 0;
  readonly #sum: Float32Array;
  readonly #kernels: RowKernels;

  constructor(dimensions: number) {
    const { memory, views } = allocate({ row: [Float32Array, dimensions], sum: [Float32Array, dimensions] });
    this.row = views.row;
    this.#sum = views.sum;
    this.#kernels = instantiate('rows', memory);
  }

  reset(): void {
    this.#sum.fill(0);
    this.count = 0;
  }

  add(): void {
    this.#kernels.add(this.#sum.byteOffset, this.row.byteOffset, this.row.byteLength);
    this.count++;
  }

  /** Ends the sum. The result is valid until the next `reset`. */
  mean(): Float32Array {
    if (this.count > 1) this.#kernels.scale(this.#sum.byteOffset, this.#sum.byteLength, 1 / this.count);
    return this.#sum;
  }

  /** Whether `row` is free of NaN and infinity. */
  rowIsFinite(): boolean {
    return this.#kernels.allFinite(this.row.byteOffset, this.row.byteLength) !== 0;
  }
}
