import { writeFully } from '../kernels/write-fully.js';
import type { Codebook } from './codebook.js';
import { geometryOf, type RowSource } from './layout.js';
import { rotatedRows } from './rotated-rows.js';

/** Encodes the rows from `first` to `end`, writes their records to `spill` by rank, and returns their clusters. */
export function encodeRows(
  source: RowSource,
  codebook: Codebook,
  first: number,
  end: number,
  spill: number,
): Uint32Array {
  const { stride, head, recordBytes } = geometryOf(source.dimensions);
  const { families } = codebook;
  const parentCount = families.length - 1;
  const { views, kernels, forEach } = rotatedRows(source, codebook.rotation, {
    parents: [Uint8Array, codebook.parents.length],
    centroids: [Uint8Array, codebook.centroids.length],
    point: [Int16Array, head],
    closeness: [Float32Array, parentCount + families[parentCount]],
    records: [Uint8Array, (end - first) * recordBytes],
  });
  views.parents.set(codebook.parents);
  views.centroids.set(codebook.centroids);
  const [parents, centroids, point, closeness, records] = [
    views.parents,
    views.centroids,
    views.point,
    views.closeness,
    views.records,
  ].map((view) => view.byteOffset);
  const clusters = new Uint32Array(end - first);
  forEach(
    end - first,
    (at) => first + at,
    (row, at) => {
      kernels.toPoint(point, row, head);
      const parent = kernels.nearestOf(parents, 0, parentCount, point, head, closeness);
      clusters[at] = kernels.nearestOf(centroids, families[parent], families[parent + 1], point, head, closeness);
      kernels.encodeRow(records + at * recordBytes, row, stride, centroids, clusters[at]);
    },
  );
  writeFully(spill, views.records, first * recordBytes);
  return clusters;
}
