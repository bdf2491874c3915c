import { codebookStart, type GradedQuantizer, MAX_PART_WIDTH, PART_WIDTHS } from '../formats/codecs/graded-pq.js';
import { CENTROIDS } from '../formats/codecs/pq.js';
import { int8Codec } from '../formats/codecs/scaled.js';
import { seededRandom } from '../kernels/random.js';
import { principalAxes } from './axes.js';
import { GradedEncoder, USUAL_STEPS } from './graded-encoder.js';

const POINTS = 64 * CENTROIDS;
const ROUNDS = 10;
/** Each grade has at least this many times the parts of the one before. */
const GRADE_RATIO = 1.2;

/** Learns axes, codebooks and grades from a sample of rows. It needs at least `MAX_PART_WIDTH` axes. */
export function trainQuantizer(rows: readonly Float32Array[], axisCount: number): GradedQuantizer {
  const dimensions = rows[0].length;
  const principal = principalAxes(rows, axisCount);
  const { encode } = int8Codec(dimensions);
  const axes = Buffer.concat(
    principal.map(({ direction, energy }) =>
      encode(direction.map((value) => (value * Math.sqrt(energy)) / USUAL_STEPS)).slice(),
    ),
  );
  const codebooks = new Int8Array(codebookStart(MAX_PART_WIDTH + 1));
  const encoder = new GradedEncoder({ axes, codebooks }, dimensions);
  const points = new Int16Array(rows.length * axisCount);
  for (const [index, row] of rows.entries()) {
    encoder.project(row, axisCount);
    points.set(encoder.point, index * axisCount);
  }
  const errors = PART_WIDTHS.map((width) => trainCodebook(encoder, codebooks, points, width));
  const energies = principal.map(({ energy }) => energy);
  return { axes, codebooks, grades: chooseGrades(energies, errors) };
}

/** k-means on parts cut from anywhere in the points. Returns the share of their energy that is lost. */
function trainCodebook(encoder: GradedEncoder, codebooks: Int8Array, points: Int16Array, width: number): number {
  const centroids = codebooks.subarray(codebookStart(width), codebookStart(width) + CENTROIDS * width);
  const random = seededRandom(width);
  const starts = Uint32Array.from({ length: POINTS }, () => random() * (points.length - width + 1));
  // Single values can all have a centroid. Others start spread out, since k-means is slow to reach the tails.
  centroids.set(
    centroids.map((_, at) => (width === 1 ? at - 128 : points[starts[Math.floor(at / width)] + (at % width)])),
  );
  if (width === 2) spreadOut(centroids);
  encoder.loadCodebook(width);
  if (width === 1) return 1 / (12 * USUAL_STEPS ** 2);

  let error = 0;
  const { point } = encoder;
  for (let round = 0; round < ROUNDS; round++) {
    const sums = new Float64Array(centroids.length);
    const members = new Uint32Array(CENTROIDS);
    error = 0;
    for (const start of starts) {
      for (let at = 0; at < width; at++) point[at] = points[start + at];
      const found = encoder.nearest(0, width);
      error += found >>> 8;
      members[found & 0xff]++;
      for (let at = 0; at < width; at++) sums[(found & 0xff) * width + at] += point[at];
    }
    for (let at = 0; at < centroids.length; at++) {
      const count = members[Math.floor(at / width)];
      if (count > 0) centroids[at] = Math.round(sums[at] / count);
    }
    encoder.loadCodebook(width);
  }
  return error / (POINTS * width * USUAL_STEPS ** 2);
}

/** A sunflower's spiral, as dense at each radius as the best centroids for a Gaussian are. */
function spreadOut(pairs: Int8Array): void {
  for (let index = 0; index < CENTROIDS; index++) {
    const radius = 2 * USUAL_STEPS * Math.sqrt(-Math.log(1 - (index + 0.5) / CENTROIDS));
    const angle = index * Math.PI * (3 - Math.sqrt(5));
    pairs.set([Math.round(radius * Math.cos(angle)), Math.round(radius * Math.sin(angle))], 2 * index);
  }
}

/** The best cuts into parts at ever lower prices of a byte. */
function chooseGrades(energies: readonly number[], errors: readonly number[]): Uint8Array[] {
  const grades: Uint8Array[] = [];
  for (let price = 0.1; price > 1e-6; price /= 1.1) {
    const widths = bestParts(energies, errors, price);
    if (widths.length > GRADE_RATIO * (grades.at(-1)?.length ?? 0)) grades.push(Uint8Array.from(widths));
  }
  return grades;
}

/** Minimises the energy lost plus the price of the parts, from the last axis backwards. */
function bestParts(energies: readonly number[], errors: readonly number[], price: number): number[] {
  const count = energies.length;
  const tails = new Float64Array(count + 1);
  const costs = new Float64Array(count + 1);
  const widths = new Uint8Array(count + 1);
  for (let axis = count - 1; axis >= 0; axis--) {
    tails[axis] = tails[axis + 1] + energies[axis];
    costs[axis] = tails[axis];
    for (const [index, width] of PART_WIDTHS.entries()) {
      if (axis + width > count) break;
      const cost = price + errors[index] * (tails[axis] - tails[axis + width]) + costs[axis + width];
      if (cost < costs[axis]) [costs[axis], widths[axis]] = [cost, width];
    }
  }
  const parts: number[] = [];
  for (let axis = 0; widths[axis] > 0; axis += widths[axis]) parts.push(widths[axis]);
  return parts;
}
