import { expect, test } from 'vitest';
import { accuracyInterval, pearson, spearman, spearmanInterval } from '../../src/evaluate/statistics.js';
import { seededRandom } from '../../src/kernels/random.js';
import { expectVector } from '../support/expected.js';

test('agrees with SciPy, ties included', () => {
  const xs = [1, 2, 2, 4, 5, 7, 7, 9];
  const ys = [0.1, 0.4, 0.2, 0.2, 0.9, 0.5, 0.8, 0.7];
  expect(pearson(xs, ys)).toBeCloseTo(0.7299294906184215, 12);
  expect(spearman(xs, ys)).toBeCloseTo(0.7575896711961079, 12);
  expectVector(accuracyInterval(3, 98), [0.010464891082493696, 0.0861702016847983], 1e-12);
});

test('gives null, never NaN, where there is no answer', () => {
  expect([pearson([1, 2, 3], [0.1, 0.1, 0.1]), spearman([4, 4], [1, 2])]).toEqual([null, null]);
  expect([spearmanInterval(0.5, 3), spearmanInterval(1, 10)]).toEqual([null, [1, 1]]);
});

test('the interval holds the true correlation about 95 times in 100', () => {
  const random = seededRandom(1);
  const sample = (count) => {
    const xs = Array.from({ length: count }, random);
    const ys = xs.map((x) => x + random());
    return spearman(xs, ys);
  };
  const truth = 0.7; // For a uniform variable and its sum with another.
  const intervals = Array.from({ length: 1000 }, () => spearmanInterval(sample(40), 40));
  const hits = intervals.filter(([low, high]) => low <= truth && truth <= high).length;
  expect(hits).toBeGreaterThan(930);
  expect(hits).toBeLessThan(985);
});
