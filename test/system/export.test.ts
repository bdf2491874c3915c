// The reference fastText and gensim load what wordwell exports, and give the answers they gave for the original.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openModel } from '../../src/catalog/open-model.js';
import { exportModel } from '../../src/formats/export/export-model.js';
import { cosine } from '../../src/model/cosine.js';
import { expectedFor, expectRanking, expectVector, modelsWithAnswers } from '../support/expected.js';
import { fixture, projectPath, scratchFolder } from '../support/files.js';
import { modelOf, rowsOf } from '../support/rows.js';

const TINY = fixture('models/tiny.bin');

async function ask(model, loader, words, texts = []) {
  const format = loader === 'facebook' ? 'fasttext' : loader;
  const { file } = await exportModel(model.store.rows(), join(scratchFolder(), 'exported'), { format });
  const args = [projectPath('test/system/read-export.py'), loader, file];
  const input = JSON.stringify({ words, texts });
  return JSON.parse(execFileSync(process.env.WORDWELL_PYTHON ?? 'python3', args, { input, stdio: 'pipe' }));
}

async function opened(opening) {
  const model = await opening;
  onTestFinished(() => model.close());
  return model;
}

async function expectSameVectors(path, loader, wanted) {
  const entries = expectedFor(path).words.filter(wanted);
  const { vectors } = await ask(
    await opened(openModel(path)),
    loader,
    entries.map(({ word }) => word),
  );
  expectVector(
    vectors.flat(),
    entries.flatMap(({ vector }) => vector),
    1e-6,
  );
}

test.each(modelsWithAnswers())(
  'fastText gives the same vectors and predictions for $name',
  async ({ path, expected }) => {
    const entries = expected.words.filter(({ vector }) => vector);
    const answers = expected.predictions.filter(({ k }) => k === -1);
    const [words, texts] = [entries.map(({ word }) => word), answers.map(({ text }) => text)];
    const { vectors, predictions } = await ask(await opened(openModel(path)), 'fasttext', words, texts);
    expectVector(
      vectors.flat(),
      entries.flatMap(({ vector }) => vector),
      1e-6,
    );
    for (const [at, { results }] of answers.entries()) expectRanking(predictions[at], results.slice(0, 3));
  },
);

// gensim gives `</s>` n-grams, in fastText's own files too.
test('gensim reads a .bin, unknown words included', () =>
  expectSameVectors(TINY, 'facebook', ({ word }) => word !== '</s>'));

test('gensim reads a .bin that has no n-grams', () =>
  expectSameVectors(fixture('models/tiny.vec'), 'facebook', ({ id }) => id >= 0));

test.each(['vec', 'word2vec', 'glove'])('gensim reads %s', (format) =>
  expectSameVectors(TINY, format, ({ id }) => id >= 0),
);

test('gensim reads the words that had to be respelled', async () => {
  const entries = ['new york', Buffer.of(0x61, 0xff)].map((word, rank) => [word, [rank, 0.5]]);
  const { vectors } = await ask(await opened(modelOf(rowsOf(entries))), 'vec', ['new_york', 'a\\xff']);
  expect(vectors).toEqual(entries.map(([, vector]) => vector));
});

test.each([true, false])('fastText agrees on a model that lacks most n-gram rows (sparse: %s)', async (sparse) => {
  const rows = (await opened(openModel(TINY))).store.rows();
  const kept = Uint32Array.from({ length: 300 }, (_, at) => 3 * at);
  const model = await opened(modelOf({ ...rows, subwords: { ...rows.subwords, kept, sparse } }));
  const [known, unknown] = (await ask(model, 'fasttext', ['king', 'kedilerimiz'])).vectors;
  expectVector(known, [...model.vector('king').vector], 1e-6);
  const ours = model.vector('kedilerimiz').vector;
  if (sparse) expectVector(unknown, [...ours], 1e-6);
  else expect(cosine(unknown, ours)).toBeCloseTo(1, 6);
});
