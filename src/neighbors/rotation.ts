import type { MatrixKernels } from '../kernels/matrix.js';
import { seededRandom } from '../kernels/random.js';
import { allocate, instantiate, roundUp } from '../kernels/wasm.js';
import { type Geometry, geometryOf, type RowSource } from './layout.js';

const SAMPLE_VALUES = 2 ** 21;
const POWER_ITERATIONS = 6;
const CHUNK_ROWS = 32;

/**
 * Turns rows in place so that their leading dimensions span the model's principal directions. A rotation is the
 * product of `head` reflections, kept as two thin matrices, x + (x·A)·B, so its cost grows with the dimensions and
 * not with their square. `scratch` has room for `head` values a row, and `count` is even.
 */
export function rotate(
  matrix: MatrixKernels,
  { stride, head }: Geometry,
  rotation: number,
  rows: number,
  count: number,
  scratch: Float32Array,
): void {
  scratch.fill(0);
  matrix.multiplyAdd(scratch.byteOffset, rows, rotation, count, stride, head, stride, 1);
  matrix.multiplyAdd(rows, scratch.byteOffset, rotation + 4 * stride * head, count, head, stride, head, 1);
}

export function learnRotation(source: RowSource): Float32Array {
  const random = seededRandom(1);
  const directions = principalDirections(source, random);
  // Any basis of their span will do. A random one gives every dimension the same spread, which suits one step size.
  const mixed = directions.map(() => {
    const sum = new Float64Array(directions[0].length);
    for (const direction of directions) addScaled(sum, direction, random() - 0.5);
    return sum;
  });
  return rotationOnto(mixed);
}

/** Subspace iteration on a sample of the unit rows. */
function principalDirections(source: RowSource, random: () => number): Float64Array[] {
  const { stride, head } = geometryOf(source.dimensions);
  const count = Math.min(source.rows, Math.max(2048, Math.floor(SAMPLE_VALUES / stride)));
  const { memory, views } = allocate({
    sample: [Float32Array, roundUp(count, CHUNK_ROWS) * stride],
    basis: [Float32Array, stride * head],
    next: [Float32Array, stride * head],
    projected: [Float32Array, CHUNK_ROWS * head],
  });
  const { sample, basis, next, projected } = views;
  const matrix = instantiate<MatrixKernels>('matrix', memory);
  for (let at = 0; at < count; at++) {
    const row = sample.subarray(at * stride, at * stride + source.dimensions);
    source.read(Math.floor((at * source.rows) / count), row);
    matrix.normalize(row.byteOffset, row.byteOffset, stride);
  }

  const directions = Array.from({ length: head }, () => new Float64Array(stride).map(() => random() - 0.5));
  for (let iteration = 0; iteration < (stride > head ? POWER_ITERATIONS : 0); iteration++) {
    for (let at = 0; at < basis.length; at++) basis[at] = directions[at % head][Math.floor(at / head)];
    next.fill(0);
    for (let first = 0; first < count; first += CHUNK_ROWS) {
      const rows = sample.byteOffset + 4 * first * stride;
      projected.fill(0);
      matrix.multiplyAdd(projected.byteOffset, rows, basis.byteOffset, CHUNK_ROWS, stride, head, stride, 1);
      matrix.multiplyAdd(next.byteOffset, rows, projected.byteOffset, stride, CHUNK_ROWS, head, 1, stride);
    }
    for (let at = 0; at < next.length; at++) directions[at % head][Math.floor(at / head)] = next[at];
    directions.forEach((direction, index) => {
      for (const earlier of directions.slice(0, index)) addScaled(direction, earlier, -dot(direction, earlier));
      scaleToUnit(direction);
    });
  }
  return directions;
}

/** Householder QR in its WY form. The result is a rotation whatever the directions, so answers never rest on them. */
function rotationOnto(directions: Float64Array[]): Float32Array {
  const [head, stride] = [directions.length, directions[0].length];
  const rotation = new Float32Array(2 * stride * head);
  const products: Float64Array[] = [];
  directions.forEach((normal, index) => {
    normal.fill(0, 0, index);
    scaleToUnit(normal);
    normal[index] += normal[index] < 0 ? -1 : 1;
    scaleToUnit(normal);
    for (const later of directions.slice(index + 1)) addScaled(later, normal, -2 * dot(later, normal));
    const product = normal.slice();
    for (const [at, earlier] of products.entries()) addScaled(product, earlier, -2 * dot(directions[at], normal));
    products.push(product);
    for (let at = 0; at < stride; at++) rotation[at * head + index] = -2 * product[at];
    rotation.set(normal, (head + index) * stride);
  });
  return rotation;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

function addScaled(sum: Float64Array, values: Float64Array, factor: number): void {
  for (let at = 0; at < sum.length; at++) sum[at] += factor * values[at];
}

/** What is too short to have a direction becomes zeros. */
function scaleToUnit(values: Float64Array): void {
  const length = Math.sqrt(dot(values, values));
  for (let at = 0; at < values.length; at++) values[at] = length > 1e-100 ? values[at] / length : 0;
}
