import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countCooccurrences, GROUP_CONTEXTS, GROUP_LENGTH } from '../../src/train/cooccurrences.js';
import { SpillFile } from '../../src/train/spill-file.js';
import { LINE_BREAK } from '../../src/train/token-counter.js';

const WORDS = 12;

const count = (lines, options) =>
  SpillFile.during((ids) =>
    SpillFile.during(async (groups) => {
      ids.append(Int32Array.from(lines.flatMap((line) => [...line, LINE_BREAK])));
      await countCooccurrences({ ids, vocabulary: { size: WORDS } }, groups, { seed: 0, ...options });
      const numbers = new Int32Array(groups.size / 4);
      groups.read(0, numbers);
      const floats = new Float32Array(numbers.buffer);
      const cells = [];
      for (let group = 0; group < numbers.length; group += GROUP_LENGTH) {
        for (let at = group + 1; at <= group + GROUP_CONTEXTS; at++) {
          if (floats[at + GROUP_CONTEXTS] > 0) cells.push([numbers[group], numbers[at], floats[at + GROUP_CONTEXTS]]);
        }
      }
      return cells.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    }),
  );

test('weighs a pair by its distance, within its line', async () => {
  const cells = await count([[0, 1, 2, 3], [0]], { window: 2, memory: 1e6 });
  expect(cells.join(' ')).toBe('0,1,1 0,2,0.5 1,0,1 1,2,1 1,3,0.5 2,0,0.5 2,1,1 2,3,1 3,1,0.5 3,2,1');
});

test('gives each cell once, with the same count, however often it spills', async () => {
  const lines = fc.array(fc.array(fc.nat(WORDS - 1), { maxLength: 60, size: 'max' }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(
      lines,
      fc.integer({ min: 1, max: 20 }),
      fc.constantFrom(300, 1000, 1e6),
      async (lines, window, memory) => {
        const matrix = new Float64Array(WORDS * WORDS);
        for (const line of lines) {
          for (const [i, word] of line.entries()) {
            for (const [j, context] of line.entries()) {
              if (i !== j && Math.abs(i - j) <= window) matrix[word * WORDS + context] += 1 / Math.abs(i - j);
            }
          }
        }
        const expected = Array.from(matrix, (sum, at) => [Math.floor(at / WORDS), at % WORDS, sum]);
        expect(await count(lines, { window, memory })).toEqual(
          expected
            .filter(([, , sum]) => sum > 0)
            .map(([word, context, sum]) => [word, context, expect.closeTo(sum, 3)]),
        );
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});
