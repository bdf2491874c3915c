/** The kernels of `assembly/matrix.ts`, which take addresses and lengths in values. */
export interface MatrixKernels {
  multiplyAdd(
    c: number,
    a: number,
    b: number,
    rows: number,
    inner: number,
    columns: number,
    rowStep: number,
    innerStep: number,
  ): void;
  dot(a: number, b: number, length: number): number;
  normalize(into: number, row: number, length: number): void;
}
