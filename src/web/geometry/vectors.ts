export type Vector = readonly number[];
export type Matrix = readonly Vector[];

export const dot = (a: Vector, b: Vector): number => a.reduce((sum, value, at) => sum + value * b[at], 0);

export const mean = (values: Vector): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export function unit(vector: Vector): number[] {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

/** The distance between every two vectors. */
export function distances(vectors: Matrix): number[][] {
  return vectors.map((a) => vectors.map((b) => Math.hypot(...a.map((value, at) => value - b[at]))));
}
