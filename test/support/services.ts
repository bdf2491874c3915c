// Real processes for system tests, started by the benchmark harness and stopped after each test.
import { afterEach } from 'vitest';
import { cleanUp, startWordwell, timeCommand, WORDWELL } from '../../bench/harness/index.js';

import { seededRandom } from '../../src/kernels/random.js';
import { scratchFile } from './files.js';
import { binaryVectors } from './model-files.js';

export * from '../../bench/harness/index.js';

afterEach(cleanUp);

/** Runs a command, and returns its output or throws with its errors. */
export const run = async (...command) => (await timeCommand(command)).stdout;

export const wordwell = (...args) => run(...WORDWELL, ...args);

/** `wordwell serve ARGS` on a free port and every core, once it is ready. */
export const serve = (args, options = {}) => startWordwell(args, { cores: undefined, ...options });

export const getJson = async ({ url }, path) => (await fetch(url + path)).json();

export const PATIENTLY = { timeout: 180_000, interval: 20 };

/** The sum of a metric over the series whose labels include `labels`. */
export async function metric({ url }, name, labels = '') {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
  const series = lines.filter((line) => line.split(/[{ ]/)[0] === name && line.includes(labels));
  return series.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

/** A word2vec binary file of random vectors for the words `w0`, `w1` and so on, large enough to take some time. */
export function largeModel(words, dimensions, seed = 1) {
  const random = seededRandom(seed);
  const values = new Float32Array(words * dimensions).map(() => random() - 0.5);
  const vectorOf = (word) => values.subarray(word * dimensions, (word + 1) * dimensions);
  const rows = Array.from({ length: words }, (_, word) => [`w${word}`, vectorOf(word)]);
  return { path: scratchFile('large.bin', binaryVectors(rows)), vectorOf };
}
