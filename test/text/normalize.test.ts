import { expect, onTestFinished, test, vi } from 'vitest';
import { featuresOf } from '../../src/classify/features.js';
import { termsOf } from '../../src/search/terms.js';
import { normalize } from '../../src/text/normalize.js';
import { modelOf, rowsOf } from '../support/rows.js';

test('gives NFC, and leaves a long run that is in NFC as it is', () => {
  expect(normalize('cafe\u0301 '.repeat(20))).toBe('café '.repeat(20));
  const long = `x${'\u0301'.repeat(100)}`;
  expect(normalize(long)).toBe(long);
});

test('words, features and terms never normalise a long run of marks at once', async () => {
  const model = await modelOf(rowsOf([['a', [1]]]));
  const spy = vi.spyOn(String.prototype, 'normalize');
  onTestFinished(() => spy.mockRestore());
  const word = `a${'\u0301\u0323'.repeat(1000)}`;
  model.vectors([word]);
  featuresOf(word);
  termsOf(`a${'\u0301\uff9e'.repeat(1000)}`, null);
  expect(Math.max(...spy.mock.contexts.map((text) => text.length))).toBe(30);
});
