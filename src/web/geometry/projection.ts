import { dot, type Matrix, mean, unit } from './vectors.js';

export type Point = readonly [x: number, y: number];

const STEPS = 200;

/**
 * Places points in a plane so as to keep the given distances as well as it can (metric multidimensional scaling),
 * with the widest spread along x. Principal components alone would pile most of a word's neighbours on one spot.
 */
export function project(distances: Matrix): Point[] {
  let points = principalCoordinates(distances);
  for (let step = 0; step < STEPS; step++) points = reduceStress(points, distances);
  return points;
}

/** The two leading eigenvectors of the centred inner products, by power iteration from a fixed start. */
function principalCoordinates(distances: Matrix): Point[] {
  const squares = distances.map((row) => row.map((distance) => distance ** 2));
  const means = squares.map(mean);
  const overall = mean(means);
  let products = squares.map((row, i) => row.map((square, j) => (means[i] + means[j] - overall - square) / 2));
  const [xs, ys] = [1, 2].map((seed) => {
    let axis = means.map((_, at) => Math.sin(seed * (at + 1) ** 2));
    for (let step = 0; step < STEPS; step++) axis = unit(products.map((row) => dot(row, axis)));
    const variance = products.reduce((sum, row, i) => sum + axis[i] * dot(row, axis), 0);
    products = products.map((row, i) => row.map((product, j) => product - variance * axis[i] * axis[j]));
    return axis.map((value) => value * Math.sqrt(Math.max(variance, 0)));
  });
  return xs.map((x, at) => [x, ys[at]]);
}

/** One step of SMACOF, which never makes the fit worse. */
function reduceStress(points: readonly Point[], distances: Matrix): Point[] {
  return points.map(([x, y], i) => {
    let [sumX, sumY] = [0, 0];
    for (const [j, [otherX, otherY]] of points.entries()) {
      const shown = Math.hypot(x - otherX, y - otherY);
      if (shown === 0) continue;
      sumX += ((x - otherX) * distances[i][j]) / shown;
      sumY += ((y - otherY) * distances[i][j]) / shown;
    }
    return [sumX / points.length, sumY / points.length];
  });
}
