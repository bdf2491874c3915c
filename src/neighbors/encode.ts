import { writeFully } from '../kernels/write-fully.js';
import type { Codebook } from './codebook.js';
import { geometryOf, pointsStart, type RowSource } from './layout.js';
import { rotatedRows } from './rotated-rows.js';

/** Written this many at a time, because faulting in fresh pages costs more than filling them. */
const PIECE_ROWS = 2048;

export interface EncodeJob {
  readonly codebook: Codebook;
  readonly first: number;
  readonly end: number;
  readonly spill: number;
  /** Receives each row's nearest clusters, by rank. Room for more than one a row means that lists will be made. */
  readonly nearClusters: Uint16Array;
}

/** Encodes a range of rows, and writes them to `spill` by rank. */
export function encodeRows(source: RowSource, { codebook, first, end, spill, nearClusters }: EncodeJob): void {
  const geometry = geometryOf(source.dimensions);
  const { stride, head, recordBytes } = geometry;
  const parentCount = codebook.families.length - 1;
  const visits = nearClusters.length / source.rows;
  const pointBytes = visits > 1 ? stride : 0;
  const { views, kernels, forEach } = rotatedRows(source, codebook.rotation, {
    parents: [Uint8Array, codebook.parents.length],
    families: [Uint32Array, codebook.families.length],
    centroids: [Uint8Array, codebook.centroids.length],
    point: [Int16Array, head],
    closeness: [Float32Array, parentCount + 2 * codebook.families[parentCount]],
    near: [Uint16Array, PIECE_ROWS * visits],
    records: [Uint8Array, PIECE_ROWS * recordBytes],
    points: [Uint8Array, PIECE_ROWS * pointBytes],
  });
  views.parents.set(codebook.parents);
  views.families.set(codebook.families);
  views.centroids.set(codebook.centroids);
  const [parents, families, centroids, point, closeness, near, records, points] = (
    ['parents', 'families', 'centroids', 'point', 'closeness', 'near', 'records', 'points'] as const
  ).map((name) => views[name].byteOffset);

  function encode(row: number, at: number): void {
    kernels.toPoint(point, row, head);
    kernels.nearestClusters(
      near + 2 * visits * at,
      visits,
      point,
      head,
      parents,
      parentCount,
      families,
      centroids,
      closeness,
    );
    if (pointBytes) kernels.toListPoint(points + at * stride, row, stride);
    kernels.encodeRow(records + at * recordBytes, row, stride, centroids, views.near[visits * at]);
  }

  for (let from = first; from < end; from += PIECE_ROWS) {
    const count = Math.min(PIECE_ROWS, end - from);
    forEach(count, (at) => from + at, encode);
    nearClusters.set(views.near.subarray(0, count * visits), from * visits);
    writeFully(spill, views.records.subarray(0, count * recordBytes), from * recordBytes);
    writeFully(spill, views.points.subarray(0, count * pointBytes), pointsStart(geometry, source.rows) + from * stride);
  }
}
