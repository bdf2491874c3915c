import { seededRandom } from '../../src/kernels/random.js';

const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

export const plainCosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;

/** What every search must equal: all rows scored and sorted, the lower rank first in a tie. */
export function bruteForce(rows, { terms, positives, k, excluded = [], rankLimit = rows.length, least = -Infinity }) {
  const product = (vectors, row) => vectors.reduce((all, term) => (all * (1 + plainCosine(term, row))) / 2, 1);
  const score = (row) =>
    positives === undefined
      ? plainCosine(terms[0], row)
      : product(terms.slice(0, positives), row) / (product(terms.slice(positives), row) + 1e-6);
  return rows
    .slice(0, rankLimit)
    .map((row, rank) => [rank, score(row)])
    .filter(([rank, value]) => !excluded.includes(rank) && value >= least)
    .sort(([, a], [, b]) => b - a)
    .slice(0, k);
}

/** Rows scattered around some centres, with a falling spectrum, as word vectors are. */
export function clusteredRows(
  count,
  dimensions,
  { seed = 1, centers = 40, spread = 0.7, offset = 0, decay = 0.5 } = {},
) {
  const random = seededRandom(seed);
  const noise = () => new Float32Array(dimensions).map((_, at) => (random() + random() - 1) / (1 + at) ** decay);
  const middles = Array.from({ length: centers }, noise);
  return Array.from({ length: count }, () => {
    const middle = middles[Math.floor(random() * centers)];
    return noise().map((value, at) => offset + middle[at] + spread * value);
  });
}
