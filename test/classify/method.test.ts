import { expect, test } from 'vitest';
import { classWeights } from '../../src/classify/class-weights.js';
import { scoreAnswers } from '../../src/classify/scores.js';
import { splitExamples, tenthOf } from '../../src/classify/split.js';
import { bestThreshold } from '../../src/classify/threshold.js';

test('splits by the whole MD5 of the group, or of the normalised text', () => {
  // From Python: int(hashlib.md5(group.encode()).hexdigest(), 16) % 10.
  expect(['a', 'b', 'c', 'ışık'].map((group) => tenthOf({ group, text: '' }))).toEqual([7, 3, 3, 7]);
  expect(tenthOf({ text: '  Green\tTEA ' })).toBe(tenthOf({ text: '', group: 'green tea' }));
});

test('never learns from a text that it is scored on', () => {
  const examples = Array.from({ length: 60 }, (_, at) => ({ text: at % 2 ? 'Same' : 'same ', group: `g${at}` }));
  const { test: tested, validation, train, leakage } = splitExamples(examples);
  expect(tested).toEqual(examples.filter((example) => tenthOf(example) === 0));
  expect([...validation, ...train]).toEqual([]);
  expect(leakage).toMatchObject({ texts: 1, acrossSplits: 1, droppedRows: 60 - tested.length });
});

test.for([
  ['balanced', [5 / 8, 5 / 2]],
  ['sqrt', [Math.sqrt(5 / 8), Math.sqrt(5 / 2)]],
  ['none', [1, 1]],
])('weights four of one class and one of another by %s', ([weighting, weights]) => {
  expect(classWeights(Uint32Array.of(0, 0, 0, 0, 1), 2, weighting)).toEqual(weights);
});

test('scores the classes that are present, in all and by language', () => {
  const examples = [...'aaabb'].map((label, at) => ({ label, lang: at < 2 ? 'en' : 'tr' }));
  const scores = scoreAnswers(examples, [...'aabbc']);
  // F1 is 2·2 / (3 + 2) for a and 2·1 / (2 + 2) for b; c has no example.
  expect(scores.macroF1).toBeCloseTo((0.8 + 0.5) / 2, 12);
  expect(scores.byLanguage).toMatchObject({ en: { macroF1: 1 }, tr: { macroF1: 0.25 } });
  expect(scores.confusion.matrix).toEqual([
    [2, 1, 0],
    [0, 1, 1],
    [0, 0, 0],
  ]);
});

test('puts the threshold between the wrong answers and the right ones', () => {
  const judged = [
    ['none', 0.4],
    ['none', 0.6],
    ['up', 0.8],
    ['up', 0.9],
  ].map(([label, probability]) => ({ example: { label }, answer: { label: 'up', probability } }));
  expect(bestThreshold(judged, 'none')).toBeCloseTo(0.7, 12);
  expect(bestThreshold(judged.slice(2), 'none')).toBe(0);
});
