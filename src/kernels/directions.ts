import { roundUp } from './wasm.js';

/** See `assembly/directions.ts`. Every argument named for a row is its address. */
export interface DirectionKernels {
  resize(row: number, bytes: number, length: number): number;
  addScaled(sum: number, row: number, bytes: number, factor: number): void;
  project(row: number, bytes: number, directions: number, count: number, shares: number): void;
  subtract(row: number, bytes: number, directions: number, count: number, shares: number): void;
  spread(row: number, bytes: number, sums: number, count: number, shares: number): void;
  addSigns(row: number, dimensions: number, seed: number, size: number): void;
}

/** A row's length in whole SIMD words of four values. */
export function paddedLength(dimensions: number): number {
  return roundUp(dimensions, 4);
}
