import { type DirectionKernels, paddedLength } from '../kernels/directions.js';
import { seededRandom } from '../kernels/random.js';
import { allocate, instantiate, roundUp } from '../kernels/wasm.js';

/** Axes of nearly equal strength need not be told apart, so few rounds are enough. */
const ROUNDS = 12;

export interface Axis {
  /** Of length 1. */
  readonly direction: Float32Array;
  /** The share of a row's squared length that lies along it, on average. */
  readonly energy: number;
}

/** The principal axes of some rows' directions, the strongest first, by orthogonal iteration. */
export function principalAxes(rows: readonly Float32Array[], count: number): Axis[] {
  const dimensions = rows[0].length;
  const length = paddedLength(dimensions);
  const bytes = 4 * length;
  const { memory, views } = allocate({
    row: [Float32Array, length],
    moments: [Float32Array, length * length],
    axes: [Float32Array, length * length],
    images: [Float32Array, count * length],
    shares: [Float32Array, length],
  });
  const kernels = instantiate<DirectionKernels>('directions', memory);
  const [row, moments, axes, images, shares] = Object.values(views).map((view) => view.byteOffset);
  for (const values of rows) {
    views.row.set(values);
    kernels.resize(row, bytes, rows.length ** -0.5);
    kernels.spread(row, bytes, moments, dimensions, row);
  }
  // A ridge, without which rows that span few directions would leave the other axes to rounding noise.
  for (let at = 0; at < dimensions; at++) views.moments[at * (length + 1)] += 1e-4 / dimensions;

  const random = seededRandom(1);
  const energies = new Float32Array(count);
  views.images.set(views.images.map((_, at) => (at % length < dimensions ? random() - 0.5 : 0)));
  for (let round = 0; round <= ROUNDS; round++) {
    views.axes.fill(0, 0, roundUp(count, 4) * length);
    for (let index = 0; index < count; index++) {
      const [axis, image] = [axes + index * bytes, images + index * bytes];
      for (let pass = 0; pass < (round === ROUNDS ? 2 : 1); pass++) {
        kernels.project(image, bytes, axes, index, shares);
        kernels.subtract(image, bytes, axes, index, shares);
      }
      energies[index] = kernels.resize(image, bytes, 1);
      kernels.addScaled(axis, image, bytes, 1);
      kernels.project(axis, bytes, moments, length, image);
    }
  }
  const direction = (index: number): Float32Array => views.axes.slice(index * length, index * length + dimensions);
  return Array.from(energies, (energy, index) => ({ direction: direction(index), energy })).sort(
    (a, b) => b.energy - a.energy,
  );
}
