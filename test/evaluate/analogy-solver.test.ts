import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestRanks, solveAnalogies } from '../../src/evaluate/analogy-solver.js';
import { seededRandom } from '../../src/kernels/random.js';
import { cosine } from '../../src/model/cosine.js';
import { expectRanking } from '../support/expected.js';

const upTo = (max) => fc.integer({ min: 1, max });

test('ranks candidates as a plain search for each question does', async () => {
  const sizes = fc.record({
    seed: fc.nat(),
    dimensions: upTo(13),
    count: upTo(100),
    asked: upTo(30),
    words: upTo(30),
    k: upTo(6),
  });
  const property = fc.asyncProperty(sizes, async ({ seed, dimensions, count, asked, words, k }) => {
    const random = seededRandom(seed);
    const vector = () => Float32Array.from({ length: dimensions }, random() < 0.05 ? () => 0 : () => random() - 0.5);
    const [rows, terms] = [count, words].map((length) => Array.from({ length }, vector));
    const questions = Array.from({ length: asked }, () => [0, 1, 2].map(() => terms[Math.floor(random() * words)]));

    const read = (rank, into) => into.set(rows[rank]);
    const cut = Math.ceil(random() * count);
    const ranges = [
      { start: 0, end: cut },
      { start: cut, end: count },
    ].filter(({ start, end }) => start < end);
    const parts = ranges.map((range) => solveAnalogies(questions, { ...range, dimensions, read }, k));
    const found = bestRanks(parts, k);
    expect(found).toHaveLength(questions.length);
    for (const [index, [a, b, c]] of questions.entries()) {
      const scored = rows.map((row, rank) => [rank, cosine(b, row) - cosine(a, row) + cosine(c, row)]);
      const best = scored.toSorted((x, y) => y[1] - x[1]).slice(0, k);
      expectRanking(
        Array.from(found[index], (rank) => scored[rank]),
        best,
      );
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
