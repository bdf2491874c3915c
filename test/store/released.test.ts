// These folders stand for what users have saved. They are never made again: every release must open them as they are.
import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Collections, openClassifier, openModel } from '../../src/index.js';
import { expectedFor, expectRanking, expectVector, wordBytes } from '../support/expected.js';
import { fixture, scratchFolder } from '../support/files.js';

const stored = (name) => fixture(`stores/1/${name}`);
/** What the release that wrote them answered. */
const ANSWERS = JSON.parse(readFileSync(stored('answers.json'), 'utf8'));

test.for(['tiny', 'tiny-array'])("the store %s gives fastText's vectors", async (name) => {
  const model = await openModel(stored(`${name}.wordwell`));
  await model.store.verify();
  const words = expectedFor(fixture('models/tiny.bin')).words.filter(({ vector }) =>
    vector.some((value) => value !== 0),
  );
  expect(words.length).toBeGreaterThan(10);
  for (const entry of words) expectVector(model.vector(wordBytes(entry), { verbatim: true }).vector, entry.vector);
  await model.close();
});

test('a shrunk store gives the same vectors, neighbours, text vectors and report', async () => {
  const model = await openModel(stored('shrunk.wordwell'));
  for (const [word, vector] of Object.entries(ANSWERS.vectors)) expectVector(model.vector(word).vector, vector);
  const neighbors = await model.neighbors('coffee');
  expectRanking(
    neighbors.map(({ word, similarity }) => [word, similarity]),
    ANSWERS.neighbors,
  );
  expectVector((await model.embed([ANSWERS.text])).vectors, ANSWERS.embedding);
  expect(model.store.manifest).toMatchObject({ index: { version: 1 }, fidelity: { parent: { name: 'starter' } } });
  await model.close();
});

test("a store's neighbour lists lead to its nearest words", async () => {
  const model = await openModel(stored('listed.wordwell'));
  expect(model.store.manifest.index.listed).toBe(true);
  const word = model.store.vocabulary.word(48);
  expect(await model.neighbors(word, { k: 3, search: 'approximate' })).toEqual(await model.neighbors(word, { k: 3 }));
  await model.close();
});

test.for(['head', 'calibrated'])('a %s classifier gives the same probabilities', async (kind) => {
  const classifier = await openClassifier(stored(`${kind}.wordwell`), { model: stored('tiny.wordwell') });
  const [{ labels }] = await classifier.classify([ANSWERS.text], { k: -1 });
  expect(labels).toEqual(ANSWERS[kind].map(([label, p]) => ({ label, probability: expect.closeTo(p, 5) })));
  await classifier.close();
});

test('a collection gives the same results, and takes new documents', async () => {
  const folder = scratchFolder();
  cpSync(stored('collections'), folder, { recursive: true });
  const [model, collections] = [await openModel(stored('tiny.wordwell')), new Collections(folder)];
  const notes = await collections.open('notes', model);
  const results = await notes.search(ANSWERS.text, { filter: { lang: 'tr' } });
  expectRanking(
    results.map(({ id, score }) => [id, score]),
    ANSWERS.search,
  );
  expect(notes.get('1')).toEqual(ANSWERS.document);
  await notes.upsert([{ id: 'new', text: 'owl' }]);
  expect(notes.info().documents).toBe(30);
  await collections.close();
  await model.close();
});
