import { roundUp } from './wasm.js';

/** See `assembly/codecs.ts`. */
export interface CodecKernels {
  widenFloat16(into: number, halves: number, count: number, factor: number): void;
  widenInt8(into: number, bytes: number, count: number, factor: number): void;
  gatherCentroids(into: number, codes: number, parts: number, count: number): void;
  combine(
    into: number,
    weights: number,
    count: number,
    matrix: number,
    blockBytes: number,
    columns: number,
    factor: number,
  ): void;
}

const BLOCK_COLUMNS = 16;

/**
 * An int16 matrix laid out for SIMD's pairwise dot product: in blocks of 16 columns, and within a block with the values
 * of two rows side by side.
 */
export class PairedMatrix {
  readonly length: number;
  readonly blockBytes: number;

  constructor(
    readonly rows: number,
    readonly columns: number,
  ) {
    this.length = roundUp(rows, 2) * roundUp(columns, BLOCK_COLUMNS);
    this.blockBytes = 2 * roundUp(rows, 2) * BLOCK_COLUMNS;
  }

  fill(into: Int16Array, value: (row: number, column: number) => number): void {
    into.fill(0, 0, this.length);
    for (let column = 0; column < this.columns; column++) {
      const first = Math.floor(column / BLOCK_COLUMNS) * (this.blockBytes / 2) + 2 * (column % BLOCK_COLUMNS);
      for (let row = 0; row < this.rows; row++) {
        into[first + (row & ~1) * BLOCK_COLUMNS + (row & 1)] = Math.round(value(row, column));
      }
    }
  }
}
