import { expect, test } from 'vitest';
import { seededRandom } from '../../src/kernels/random.js';
import { cosine } from '../../src/model/cosine.js';
import { learnSubwords } from '../../src/train/learn-subwords.js';
import { TOPICS } from '../support/corpus.js';
import { modelOf, rowsOf } from '../support/rows.js';

const random = seededRandom(5);
const randomVector = () => Array.from({ length: 30 }, () => Math.fround(random() - 0.5));
// Each word is a stem and an ending, and so is its vector.
const endings = ['ler', 'den', 'imiz', 'cik', 'siz', 'ken', 'daki'].map((ending) => [ending, randomVector()]);
const entries = TOPICS.flat().flatMap((stem) => {
  const meaning = randomVector();
  return endings.map(([ending, shade]) => [
    stem + ending,
    meaning.map((value, at) => Math.fround(value + shade[at] / 3)),
  ]);
});

test('unknown words get a vector in the same space, and known ones keep theirs', async () => {
  const [[unknown, real], ...known] = entries;
  const rows = await learnSubwords(rowsOf(known), { threads: 1 });
  const model = await modelOf(rows);
  expect(model.vector(unknown).source).toBe('subwords');
  expect(cosine(model.vector(unknown).vector, Float32Array.from(real))).toBeGreaterThan(0.85);
  expect(known.map(([word]) => [word, [...model.vector(word).vector]])).toEqual(known);
  expect(rows.facts.settings.heldOutCosine).toBeGreaterThan(0.85);
  expect(rows.facts.notes[0]).toMatch(/learned from 125 words. For 6 held-out words/);
  await model.close();
});

test('held-out words are really held out: spelling cannot predict random vectors', async () => {
  const rows = await learnSubwords(rowsOf(entries.map(([word]) => [word, randomVector()])), { threads: 1 });
  expect(Math.abs(rows.facts.settings.heldOutCosine)).toBeLessThan(0.25);
});

test('refuses a model that has n-grams, or too few words to learn from', async () => {
  await expect(learnSubwords(rowsOf(entries, { subwords: { maxn: 6 } }))).rejects.toThrow('has n-grams already');
  await expect(learnSubwords(rowsOf(entries), { limit: 9 })).rejects.toThrow('has 9 words, and at least 100');
});
