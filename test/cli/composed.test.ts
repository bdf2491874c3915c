import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { wordwell } from '../support/cli.js';
import { fixture } from '../support/files.js';

const TINY = fixture('models/tiny.bin');

test.for(['vector', 'similarity', 'neighbors'])('%s says when --ignore-case would find a word', async (command) => {
  const { stderr } = await wordwell([command, TINY, 'King', 'kingzz']);
  expect(stderr).toBe('"King" was composed from n-grams; --ignore-case would find "king" in the vocabulary.\n');
  expect((await wordwell([command, TINY, 'King', 'kingzz', '--ignore-case'])).stderr).toBe('');
});

test('replies show that a word was composed', async () => {
  const { get } = await testApp([TINY]);
  expect((await get('/v1/similarity', { a: 'King', b: 'king' })).json().sources).toEqual(['subwords', 'vocabulary']);
  expect((await get('/v1/neighbors', { word: 'King' })).json().source).toBe('subwords');
  expect((await get('/v1/neighbors', { word: 'King', ignoreCase: '1' })).json().source).toBe('vocabulary');
});
