/** See `assembly/linear.ts`. Arrays are passed by address. */
export interface LinearKernels {
  score(rows: number, values: number, count: number, weights: number, rowBytes: number, sums: number): void;
  update(rows: number, values: number, count: number, weights: number, rowBytes: number, step: number): void;
}
