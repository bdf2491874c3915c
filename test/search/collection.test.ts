import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openModel } from '../../src/catalog/open-model.js';
import { seededRandom } from '../../src/kernels/random.js';
import { cosine } from '../../src/model/cosine.js';
import { embeddingAt } from '../../src/model/embedder.js';
import { documentsOf, idsOf, testCollection } from '../support/collections.js';
import { expectRanking } from '../support/expected.js';
import { fixture } from '../support/files.js';

const ranking = (results) => results.map(({ id, score }) => [id, score]);

test('scores keywords by BM25', async () => {
  const { notes } = await testCollection({ language: 'en' });
  await notes.upsert(documentsOf('Tea, tea and cake', 'teas', 'coffee'));
  // idf = ln(1 + 1.5 / 2.5), and the mean length is 2. The shorter document wins: 1 / 1.75 against 2 / 4.1.
  const idf = Math.log(1.6);
  expectRanking(ranking(await notes.search('the TEA', { mode: 'keyword' })), [
    ['1', idf / 1.75],
    ['0', (2 * idf) / 4.1],
  ]);
});

test('matches Turkish keywords across case, accents and endings', async () => {
  const { notes } = await testCollection({ language: 'tr' });
  await notes.upsert(documentsOf("İstanbul'da IŞIK", 'kitaplarımızdan', 'deniz'));
  for (const [query, id] of [
    ['istanbul', '0'],
    ['ışık'.normalize('NFD'), '0'],
    ['isik', '0'],
    ['Kitabı değil KİTAPLAR', '1'],
  ]) {
    expect(idsOf(await notes.search(query, { mode: 'keyword' }))).toEqual([id]);
  }
});

test('vector and hybrid search equal a scan of every document', async () => {
  const { notes, model } = await testCollection();
  const random = seededRandom(3);
  const word = () => Math.floor(random() ** 3 * 36 ** 3).toString(36);
  const text = () => Array.from({ length: 2 + Math.floor(6 * random()) }, word).join(' ');
  const texts = Array.from({ length: 900 }, text);
  await notes.upsert(documentsOf(...texts));
  const embeddings = await model.embed(texts);
  const best = (scores) =>
    scores
      .map((score, at) => [`${at}`, score])
      .sort((a, b) => b[1] - a[1])
      .slice(0, 10);

  for (const query of Array.from({ length: 20 }, text)) {
    const { vectors } = await model.embed([query]);
    const cosines = texts.map((_, at) => cosine(vectors, embeddingAt(embeddings, at)));
    expectRanking(ranking(await notes.search(query, { mode: 'vector' })), best(cosines));
    const bm25 = new Map(ranking(await notes.search(query, { mode: 'keyword', k: 900 })));
    const top = Math.max(...bm25.values(), 1e-9);
    const blended = cosines.map((value, at) => (value + (bm25.get(`${at}`) ?? 0) / top) / 2);
    expectRanking(ranking(await notes.search(query)), best(blended));
  }
});

test('results depend on the documents alone, and not on the writes that led to them', async () => {
  const { collections, model } = await testCollection();
  const id = fc.constantFrom(...'abcdefghij');
  const text = fc.array(fc.constantFrom('tea', 'cake', 'rain', 'king'), { maxLength: 4 }).map((w) => w.join(' '));
  const write = fc.oneof(fc.uniqueArray(fc.record({ id, text }), { selector: (d) => d.id, minLength: 1 }), id);
  const byId = (results) => Object.fromEntries(results.map(({ id, score, text }) => [id, [score.toFixed(5), text]]));
  const property = fc.asyncProperty(fc.array(write, { maxLength: 12, size: 'max' }), async (writes) => {
    const [edited, fresh] = [await collections.open('edited', model), await collections.open('fresh', model)];
    const expected = new Map();
    for (const change of writes) {
      if (typeof change === 'string') expect(await edited.delete([change])).toBe(Number(expected.delete(change)));
      else await edited.upsert(change);
      for (const document of typeof change === 'string' ? [] : change) expected.set(document.id, document);
      await edited.search('tea');
    }
    await fresh.upsert([...expected.values()]);
    expect(edited.info().documents).toBe(expected.size);
    for (const mode of ['hybrid', 'keyword']) {
      expect(byId(await edited.search('tea king', { mode }))).toEqual(byId(await fresh.search('tea king', { mode })));
    }
    await Promise.all([collections.drop('edited'), collections.drop('fresh')]);
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test.for([
  [{ year: 2024 }, ['a', 'c']],
  [{ year: { $gt: 2024 } }, ['b']],
  [{ year: { $ne: 2024 } }, ['b', 'd']],
  [{ tags: 'hot' }, ['a', 'b']],
  [{ tags: { $nin: ['sweet'] }, year: { $exists: true } }, ['b', 'c']],
  [{ $or: [{ year: { $gte: 2025 } }, { tags: { $in: ['sweet'] } }] }, ['a', 'b']],
  [JSON.parse('{"__proto__": 1}'), ['d']],
])('filters by %j', async ([filter, ids]) => {
  const { notes } = await testCollection();
  await notes.upsert([
    { id: 'a', text: 'tea', metadata: { year: 2024, tags: ['hot', 'sweet'] } },
    { id: 'b', text: 'tea', metadata: { year: 2025, tags: ['hot'] } },
    { id: 'c', text: 'tea', metadata: { year: '2024' } },
    { id: 'd', text: 'tea', metadata: JSON.parse('{"__proto__": 1}') },
  ]);
  expect(idsOf(await notes.search('tea', { filter }))).toEqual(ids);
});

test('applies upserts that overlap in the order of their calls', async () => {
  const { notes } = await testCollection();
  const slow = documentsOf(...Array.from({ length: 3000 }, (_, at) => `old ${at.toString(36)}x`));
  await Promise.all([notes.upsert(slow), notes.upsert(documentsOf('new'))]);
  expect(notes.get('0').text).toBe('new');
});

test('keeps any id and collection name as data', async () => {
  const { collections, model } = await testCollection();
  const names = ['../x', '__proto__', 'a\0b', 'A', 'a', 'ı'.repeat(2000), `${'ı'.repeat(2000)}x`];
  for (const name of names) await (await collections.open(name, model)).upsert([{ id: name, text: name }]);
  for (const name of names) expect(collections.get(name).get(name)).toEqual({ id: name, text: name, metadata: {} });
  expect(
    collections
      .list()
      .map(({ documents }) => documents)
      .sort(),
  ).toEqual([0, ...names.map(() => 1)]);
});

test.for([
  [{ id: '', text: 'x' }, 'documents.1: the id is empty'],
  [{ id: 'a', text: 'x' }, 'documents.1: the id "a" is also that of documents.0'],
  [{ id: 'b', text: 'x', metadata: { big: 2 ** 60 } }, 'documents.1: the metadata holds a number'],
])('writes nothing of a batch with %j', async ([bad, message]) => {
  const { notes } = await testCollection();
  await expect(notes.upsert([{ id: 'a', text: 'tea' }, bad])).rejects.toThrow(message);
  expect(notes.info().documents).toBe(0);
});

test('never ranks by two models, and embeds again from where it stopped', async () => {
  const { notes, collections } = await testCollection();
  const texts = Array.from({ length: 1500 }, (_, at) => `the king ${at.toString(36)}`);
  await notes.upsert(documentsOf(...texts));
  const other = await openModel(fixture('models/tiny-hs.bin'));
  const stop = new AbortController();
  const onProgress = ({ done }) => done > 0 && stop.abort();
  const stopped = collections.open('notes', other, { signal: stop.signal, onProgress });
  await expect(stopped).rejects.toHaveProperty('name', 'AbortError');

  expect(notes.info()).toMatchObject({ documents: 1500, pending: 1500 - 1024 });
  await expect(notes.search('king')).rejects.toMatchObject({ code: 'model_changed' });
  await expect(collections.get('notes', other).search('king')).rejects.toMatchObject({ code: 'not_ready' });
  expect(await notes.search('king', { mode: 'keyword' })).toHaveLength(10);

  const [moved, fresh] = [await collections.open('notes', other), await collections.open('fresh', other)];
  await fresh.upsert(documentsOf(...texts));
  expectRanking(ranking(await moved.search('queen zz')), ranking(await fresh.search('queen zz')));
  await other.close();
});

test.for(['.', '..'])('refuses the name %s', async (name) => {
  const { collections, model } = await testCollection();
  await expect(collections.open(name, model)).rejects.toThrow(/no URL can carry/);
});

test('limits the keys and values of metadata', async () => {
  const { notes } = await testCollection();
  const keys = (length) => Object.fromEntries(Array.from({ length }, (_, at) => [`k${at}`, at]));
  const add = (metadata) => notes.upsert([{ id: 'a', text: 'tea', metadata }]);
  expect(await add(keys(1000))).toEqual({ added: 1, replaced: 0 });
  await expect(add(keys(1001))).rejects.toThrow(/1,001 keys, and the limit is 1,000/);
  await expect(add({ tags: Array(5000).fill(1), inner: keys(5000) })).rejects.toThrow(/over 10,000 values/);
});
