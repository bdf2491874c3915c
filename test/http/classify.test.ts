import { expect, it } from 'vitest';
import { testApp } from '../support/app.js';
import { modelsWithAnswers } from '../support/expected.js';
import { fixture } from '../support/files.js';
import { expectPredictions, hasPredictions } from '../support/predictions.js';

const WORDS = fixture('models/tiny.bin');
const SOFTMAX = fixture('models/tiny-softmax.bin');

it.each(modelsWithAnswers().filter(hasPredictions))("gives fastText's predictions for $name", expectPredictions);

it('picks the only classifier, and refuses a model that is none', async () => {
  const { post } = await testApp([WORDS, SOFTMAX]);
  expect((await post('/v1/classify', { texts: [] })).json()).toEqual({ model: 'tiny-softmax', results: [] });
  expect((await post('/v1/classify', { texts: ['a'], model: 'tiny' })).json()).toMatchObject({
    code: 'unsupported',
    detail: 'tiny (words) cannot classify texts.',
  });
});

it('reads all of a long text, and a line break as a space', async () => {
  const { post } = await testApp([SOFTMAX]);
  const texts = ['the king\nand the queen', 'the king and the queen', `king ${'çay şeker '.repeat(5000)}`];
  const [broken, whole, long] = (await post('/v1/classify', { texts })).json().results;
  expect(broken).toEqual(whole);
  expect(long.labels[0].label).toBe('food');
});

it.each([
  [{ k: 0 }, 'invalid_request'],
  [{ k: -2 }, 'invalid_request'],
  [{ threshold: 1.5 }, 'invalid_request'],
  [{ texts: 'a' }, 'invalid_request'],
  [{ texts: ['a', 'b', 'c'] }, 'limit_exceeded'],
  [{ k: 1001 }, 'limit_exceeded'],
])('refuses %j', async (body, code) => {
  const { post } = await testApp([SOFTMAX], { maxTexts: 2 });
  expect((await post('/v1/classify', { texts: ['a'], ...body })).json().code).toBe(code);
});
