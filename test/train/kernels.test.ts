// Each kernel beside a few plain lines that say what it computes.
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/kernels/random.js';
import { dot } from '../../src/model/cosine.js';
import { SharedKernel } from '../../src/train/shared-kernel.js';

const DIM = 20;
const random = seededRandom(3);
const randomRows = (rows, width = DIM) =>
  Array.from({ length: rows }, () => Array.from({ length: width }, () => random() - 0.5));
const near = (rows) => rows.flat().map((value) => expect.closeTo(value, 3));
const addTo = (row, other, factor) => row.map((value, at) => value + factor * other[at]);
const sigmoid = (score) => 1 / (1 + Math.exp(-score));

function kernelOf(name, arrays, scratch, constants) {
  const shared = Object.fromEntries(
    Object.entries(arrays).map(([key, values]) => [key, [values.constructor, values.length]]),
  );
  const sizes = Object.fromEntries(['block', ...scratch].map((key) => [key, 4096]));
  const kernel = new SharedKernel({ name, threads: 1, shared, scratch: sizes, constants, tooLarge: {} });
  for (const [key, values] of Object.entries(arrays)) kernel.views[key].set(values);
  const train = (block, rate) => {
    new Int32Array(kernel.memory.buffer, kernel.globals[0].block).set(block);
    return kernel.functions().train(block.byteLength, rate, 0);
  };
  return { views: kernel.views, train };
}

// One step on the lines "0 1 2" and "3". Word 4 is the only noise word.
test.each([
  ['skip-gram', 2, (center, other) => [[[center], other, Math.abs(center - other) === 1 ? 1 : 0.5]]],
  ['CBOW', 1, (center, other) => (other === (center + 1) % 3 ? [[center === 1 ? [0, 2] : [1], center, 1]] : [])],
])('%s follows the gradient of negative sampling', (name, window, examplesOf) => {
  const [input, output, negatives, rate] = [randomRows(5), randomRows(5), 3, 0.1];
  const { views, train } = kernelOf(
    'negative-sampling.threads',
    {
      input: Float32Array.from(input.flat()),
      output: Float32Array.from(output.flat()),
      terms: new Uint32Array(new Float32Array(10).fill(1).buffer),
      termStarts: Uint32Array.of(0, 1, 2, 3, 4, 5),
      rowCounts: new Float32Array(5).fill(1),
      keepChances: new Uint32Array(5).fill(-1),
      noise: Uint32Array.of(0, 4, 0, 4, 0, 4, 0, 4, 0, 4),
    },
    ['lines', 'hidden', 'steps', 'targets', 'ring', 'contextTerms'],
    { cbow: Number(name === 'CBOW'), window, negatives, draws: 1, ringLength: 8, rowBytes: 4 * DIM, vocabularySize: 5 },
  );
  for (const word of input.keys()) views.terms[2 * word] = views.input.byteOffset + 4 * DIM * word;

  const [newInput, newOutput] = [[...input], [...output]];
  const examples = [0, 1, 2].flatMap((a) => [0, 1, 2].flatMap((b) => (a === b ? [] : examplesOf(a, b))));
  let loss = 0;
  for (const [sources, truth, weight] of examples) {
    const hidden = sources.reduce((sum, word) => addTo(sum, input[word], 1 / sources.length), Array(DIM).fill(0));
    for (const [target, label, times] of [
      [truth, 1, weight],
      [4, 0, negatives * weight],
    ]) {
      const chance = sigmoid(dot(hidden, output[target]));
      const step = rate * times * (label - chance);
      loss -= times * Math.log(label ? chance : 1 - chance);
      newOutput[target] = addTo(newOutput[target], hidden, step);
      for (const word of sources) newInput[word] = addTo(newInput[word], output[target], step);
    }
  }

  const weights = examples.reduce((sum, [, , weight]) => sum + weight, 0);
  expect(train(Int32Array.of(0, 1, 2, -1, 3), rate)).toBeCloseTo(loss / weights, 2);
  expect([...views.input]).toEqual(near(newInput));
  expect([...views.output]).toEqual(near(newOutput));
});

test('GloVe takes AdaGrad steps on weighted least squares', () => {
  const [xMax, alpha, rate, counts] = [100, 0.75, 0.05, [0.2, 1, 7, 100, 150, 0, 0, 0]];
  // A vector, its sums of squares, a bias, its sum of squares, and padding.
  const rows = randomRows(9).map((vector) => [...vector, ...vector.map(() => 1 + 9 * random()), random(), 4, 0, 0]);
  const [word, ...contexts] = rows;
  const { views, train } = kernelOf(
    'glove.threads',
    { words: Float32Array.from(word), contexts: Float32Array.from(contexts.flat()) },
    ['errors'],
    { vectorBytes: 4 * DIM, rowBytes: 4 * word.length, xMax, alpha },
  );

  const BIAS = 2 * DIM;
  const errors = contexts.map(
    (row, at) => dot(word.slice(0, DIM), row) + word[BIAS] + row[BIAS] - Math.log(counts[at] || 1),
  );
  const weighted = errors.map((error, at) => Math.min(counts[at] / xMax, 1) ** alpha * error);
  function moved(row, errors, others) {
    const result = [...row];
    for (let at = 0; at < DIM; at++) {
      const step = rate * others.reduce((sum, other, index) => sum + errors[index] * other[at], 0);
      result[at] -= step / Math.sqrt(row[DIM + at]);
      result[DIM + at] += step ** 2;
    }
    result[BIAS + 1] += dot(errors, errors);
    result[BIAS] -= errors.reduce((sum, error) => sum + error) / Math.sqrt(result[BIAS + 1]);
    return result.map((value) => expect.closeTo(value, 2));
  }

  const group = Int32Array.of(0, ...counts.keys(), ...new Int32Array(Float32Array.from(counts).buffer));
  expect(train(group, rate)).toBeCloseTo(dot(errors, weighted) / 2 / 5, 2);
  expect([...views.words]).toEqual(moved(word, weighted, contexts));
  expect([...views.contexts]).toEqual(contexts.flatMap((row, at) => moved(row, [weighted[at]], [word])));
});
