import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeKeepChances, writeNoiseTable } from '../../src/train/sampling.js';

test('keeps a token with chance √(t/f) + t/f', () => {
  const chances = new Uint32Array(3);
  writeKeepChances(Float64Array.of(1000, 40, 5), 10_000, 1e-3, chances);
  expect(Array.from(chances, (chance) => (chance / 2 ** 32).toFixed(4))).toEqual(['0.1100', '0.7500', '1.0000']);
});

test('draws noise words in proportion to a power of their count', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 1e6 }), { minLength: 1 }), (counts) => {
      const table = new Uint32Array(2 * counts.length);
      writeNoiseTable(Float64Array.from(counts), 0.75, table);
      const drawn = counts.map(() => 0);
      for (const word of counts.keys()) {
        drawn[word] += table[2 * word] / 2 ** 32;
        drawn[table[2 * word + 1]] += 1 - table[2 * word] / 2 ** 32;
      }
      const total = counts.reduce((sum, count) => sum + count ** 0.75, 0);
      for (const [word, count] of counts.entries()) {
        expect(drawn[word] / counts.length).toBeCloseTo(count ** 0.75 / total, 6);
      }
    }),
    { seed: 1 },
  );
});
