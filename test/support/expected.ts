import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { fixture } from './files.js';

const SUFFIX = '.expected.json';

/** The reference tool's answers for a model file: `words`, `subwords`, `sentences`, `neighbours`, and so on. */
export const expectedFor = (modelPath) => JSON.parse(readFileSync(modelPath + SUFFIX, 'utf8'));

/** Every model in a folder that has answers beside it, as `{ name, path, expected }`. */
export function modelsWithAnswers(folder = fixture('models')) {
  return readdirSync(folder)
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => file.slice(0, -SUFFIX.length))
    .map((name) => ({ name, path: join(folder, name), expected: expectedFor(join(folder, name)) }));
}

/** The real bytes of an entry of `words`, which has `hex` where they are not UTF-8. */
export const wordBytes = ({ word, hex }) => (hex ? Buffer.from(hex, 'hex') : Buffer.from(word));

export function expectVector(actual, expected, tolerance = 1e-5) {
  expect(actual).toHaveLength(expected.length);
  const gap = Math.max(...expected.map((value, at) => Math.abs(actual[at] - value)));
  expect(gap, `[${[...actual]}] should be [${expected}]`).toBeLessThanOrEqual(tolerance);
}

/** Compares two lists of `[name, score]`, best first. Ties may swap, also with an entry just past the last place. */
export function expectRanking(actual, expected, tolerance = 1e-5) {
  const context = `${JSON.stringify(actual)} should be ${JSON.stringify(expected)}`;
  expect(actual.length, context).toBe(expected.length);
  const names = (ranking) => new Set(ranking.map(([name]) => name));
  // Distinct words that are not UTF-8 can look alike, so repeats are allowed only where the reference has them.
  if (names(expected).size === expected.length) expect(names(actual).size, context).toBe(actual.length);
  actual.forEach(([name, score], place) => {
    const close = ([, other]) => Math.abs(score - other) <= tolerance;
    const tied = expected.filter(close);
    expect(close(expected[place]), context).toBe(true);
    expect(names(tied).has(name) || (!names(expected).has(name) && close(expected.at(-1))), context).toBe(true);
  });
}
