import { afterAll, beforeAll, expect, test } from 'vitest';
import { WordwellClient } from '../../src/client/index.js';
import { appOf } from '../support/app.js';
import { expectedFor, expectVector } from '../support/expected.js';
import { fixture, scratchFile } from '../support/files.js';

const TINY = fixture('models/tiny.bin');
const COMPASS = '4 2\nnorth 0 1\neast 1 0\nsouth 0 -1\na&b=c+ı 3 4\n';

let served: Awaited<ReturnType<typeof appOf>>;
let url: string;
const clientOf = (model?: string) => new WordwellClient({ url: `${url}/`, apiKey: 'open-sesame', model });

beforeAll(async () => {
  served = await appOf([TINY, scratchFile('compass.vec', COMPASS)], { apiKeys: ['open-sesame'] });
  url = await served.app.listen({ host: '127.0.0.1', port: 0 });
});
afterAll(() => served.app.close());

test("gives fastText's vectors, one at a time and in a batch", async () => {
  const { word, vector } = expectedFor(TINY).words[1];
  const single = await clientOf('tiny').vector({ word });
  expect(single.vector).toBeInstanceOf(Float32Array);
  expectVector([...single.vector], vector);
  expect((await clientOf('tiny').vectors({ words: [word] })).results).toEqual([
    { word, source: single.source, vector: single.vector },
  ]);
  expect((await clientOf('tiny').subwords({ word })).subwords[0].ngram).toMatch(/^</);
});

test("a word stays text in a query, a miss is null, and a call's model wins over the client's", async () => {
  const client = clientOf('tiny');
  expect((await client.vector({ word: 'a&b=c+ı', model: 'compass' })).vector).toEqual(Float32Array.of(3, 4));
  expect((await client.vector({ word: 'EAST', ignoreCase: true, model: 'compass' })).matched).toBe('east');
  expect((await client.vectors({ words: ['west'], model: 'compass' })).results[0].vector).toBeNull();
});

test('compares words and finds neighbours, of a vector it was given too', async () => {
  const client = clientOf('compass');
  expect((await client.similarity({ a: 'north', b: 'south' })).similarity).toBe(-1);
  expect((await client.similarities({ pairs: [['north', 'east']] })).similarities).toEqual([0]);
  const { vector } = await client.vector({ word: 'east' });
  expect((await client.neighbors({ vector, k: 1 })).neighbors).toMatchObject([{ word: 'east' }]);
  expect((await client.neighborsBatch({ queries: [{ vector }, { word: 'west' }], k: 1 })).results).toMatchObject([
    { neighbors: [{ word: 'east' }] },
    { neighbors: null },
  ]);
});

test('embeds texts, and marks one with nothing usable', async () => {
  const { vectors } = await clientOf('compass').embed({ texts: ['north east', ''], pooling: 'fasttext' });
  expect(vectors).toEqual([Float32Array.of(0.5, 0.5), null]);
  await expect(clientOf('none').embed({ texts: ['a'] })).rejects.toMatchObject({ code: 'unknown_model' });
});

test('pins a version, and throws the code of a refusal', async () => {
  expect((await clientOf().models()).data.map(({ id }) => id)).toEqual(['tiny', 'compass']);
  const { fingerprint } = await clientOf().model('compass');
  const north = { word: 'north' };
  expect((await clientOf(`compass@${fingerprint}`).vector(north)).source).toBe('vocabulary');
  await expect(clientOf('compass@0').vector(north)).rejects.toMatchObject({ status: 409, code: 'model_changed' });
  await expect(new WordwellClient({ url }).models()).rejects.toMatchObject({ status: 401, code: 'unauthorized' });
});

test('creating a collection never switches its model, and updating does', async () => {
  await clientOf('tiny').collection('kept').create();
  expect(await clientOf('tiny').collection('kept').create()).toMatchObject({ model: 'tiny' });
  const other = clientOf('compass').collection('kept');
  await expect(other.create()).rejects.toMatchObject({ status: 409, code: 'model_changed' });
  expect(await other.update({ language: 'tr' })).toMatchObject({ model: 'tiny', language: 'tr' });
  expect(await other.update({ model: 'compass' })).toMatchObject({ model: 'compass' });
});

test.for(['', '.', '..'])('refuses the name %j, which a URL would drop', async (name) => {
  expect(() => clientOf().collection(name)).toThrow(/cannot be a name/);
  await expect(clientOf().model(name)).rejects.toThrow(/cannot be a name/);
});

test.for([{ tenant: undefined }, { $or: [{ year: { $gt: 1, $lt: undefined } }] }])(
  'refuses a filter that JSON would weaken, case %#',
  async (filter) => {
    await expect(clientOf().collection('any').search({ query: 'a', filter })).rejects.toThrow(/is undefined/);
  },
);
