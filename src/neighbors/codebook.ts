import { roundUp } from '../kernels/wasm.js';
import { centroidBytes, clustersFor, geometryOf, type RowSource } from './layout.js';
import { rotatedRows } from './rotated-rows.js';
import { learnRotation } from './rotation.js';

const SAMPLE_PER_CLUSTER = 16;
const ITERATIONS = 6;

/** What is learned from a sample before rows are encoded. Plain data, so that threads can share the encoding. */
export interface Codebook {
  readonly rotation: Float32Array;
  /** Clusters come in families, so that a row is compared with the parents and then with few children. */
  readonly parents: Uint8Array;
  readonly centroids: Uint8Array;
  /** Each parent's first centroid, then their number. */
  readonly families: Uint32Array;
}

/** Learns the rotation, then k-means on two levels over the rows' heads. */
export function learnCodebook(source: RowSource): Codebook {
  const { head } = geometryOf(source.dimensions);
  const wanted = clustersFor(source.rows);
  const parentCount = Math.min(wanted, roundUp(Math.sqrt(wanted), 16));
  const room = roundUp(wanted + 17 * parentCount, 64);
  const count = Math.min(source.rows, Math.max(wanted * SAMPLE_PER_CLUSTER, 4096));
  const rotation = learnRotation(source);
  const { views, kernels, forEach } = rotatedRows(source, rotation, {
    points: [Int16Array, count * head],
    parents: [Uint8Array, centroidBytes(roundUp(parentCount, 16), head)],
    centroids: [Uint8Array, centroidBytes(room, head)],
    sums: [Float32Array, room * head],
    closeness: [Float32Array, room],
  });
  const [sums, closeness] = [views.sums.byteOffset, views.closeness.byteOffset];
  const points = Array.from({ length: count }, (_, at) => views.points.byteOffset + 2 * head * at);
  const rankAt = (at: number): number => Math.floor((at * source.rows) / count);
  forEach(count, rankAt, (row, at) => kernels.toPoint(points[at], row, head));

  /** Lloyd's algorithm, from evenly spaced points. Fills `k` centroids from `first`, and whatever pads them to 16. */
  function kMeans(members: number[], centroids: number, first: number, k: number): void {
    const end = first + roundUp(k, 16);
    const seeds = Array.from({ length: k }, (_, at) => members[Math.floor((at * members.length) / k)]);
    for (let iteration = 0; iteration <= ITERATIONS; iteration++) {
      const sizes = new Uint32Array(end - first);
      views.sums.fill(0, 0, sizes.length * head);
      (iteration === 0 ? seeds : members).forEach((point, at) => {
        const own = iteration === 0 ? at : kernels.nearestOf(centroids, first, end, point, head, closeness) - first;
        kernels.addPoint(sums + 4 * head * own, point, head);
        sizes[own]++;
      });
      for (const [at, size] of sizes.entries())
        kernels.setCentroid(centroids, first + at, head, sums + 4 * head * at, size);
    }
  }

  const parents = views.parents.byteOffset;
  kMeans(points, parents, 0, parentCount);
  const members = Array.from({ length: roundUp(parentCount, 16) }, (): number[] => []);
  for (const point of points)
    members[kernels.nearestOf(parents, 0, members.length, point, head, closeness)].push(point);

  const families = new Uint32Array(members.length + 1);
  members.forEach((own, parent) => {
    const children = Math.ceil((wanted * own.length) / count);
    if (children > 0) kMeans(own, views.centroids.byteOffset, families[parent], children);
    else kernels.setCentroid(parents, parent, head, sums, 0);
    families[parent + 1] = families[parent] + roundUp(children, 16);
  });
  const used = families[members.length];
  const total = roundUp(used, 64);
  for (let at = used; at < total; at++) kernels.setCentroid(views.centroids.byteOffset, at, head, sums, 0);
  const centroids = views.centroids.slice(0, centroidBytes(total, head));
  return { rotation, parents: views.parents.slice(), centroids, families };
}
