/** The kernels of `assembly/neighbor-build.ts`. */
export interface BuildKernels {
  toPoint(point: number, values: number, width: number): void;
  addPoint(sum: number, point: number, width: number): void;
  setCentroid(centroids: number, index: number, width: number, sum: number, count: number): void;
  nearestOf(centroids: number, first: number, end: number, point: number, width: number, scratch: number): number;
  nearestClusters(into: number, count: number, point: number, width: number, ...codebook: number[]): void;
  toListPoint(into: number, row: number, stride: number): void;
  encodeRow(record: number, row: number, stride: number, centroids: number, cluster: number): void;
  gatherBlock(
    stages: number,
    block: number,
    blocks: number,
    summary: number,
    records: number,
    recordBytes: number,
    stride: number,
  ): void;
}
