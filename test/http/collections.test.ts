import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planOf, testApp } from '../support/app.js';
import { idsOf } from '../support/collections.js';
import { fixture, scratchFolder } from '../support/files.js';

const TINY = fixture('models/tiny.bin');
const NOTES = '/v1/collections/notes';
const DOCUMENTS = [
  { id: 'a/1', text: 'green tea', metadata: { year: 2024 } },
  { id: 'b', text: 'black tea', metadata: { year: 2020 } },
];

test('creates, fills, searches, empties and deletes a collection', async () => {
  const { send, get, post } = await testApp([TINY]);
  expect((await post(`${NOTES}/search`, { query: 'tea' })).json().code).toBe('unknown_collection');
  expect((await send({ method: 'PUT', url: NOTES })).statusCode).toBe(201);
  expect((await post(`${NOTES}/documents`, { documents: DOCUMENTS })).json()).toEqual({ added: 2, replaced: 0 });
  expect((await send({ method: 'PUT', url: NOTES })).json()).toMatchObject({ model: 'tiny', documents: 2 });
  expect((await get(`${NOTES}/documents`, { id: 'a/1' })).json()).toEqual(DOCUMENTS[0]);

  const search = async (body) => idsOf((await post(`${NOTES}/search`, body)).json().results);
  expect(await search({ query: 'black tea' })).toEqual(['b', 'a/1']);
  expect(await search({ query: 'black tea', filter: { year: { $gt: 2020 } } })).toEqual(['a/1']);
  expect((await post(`${NOTES}/search`, { query: 'x', filter: { year: { $near: 1 } } })).statusCode).toBe(400);

  const deleted = await send({ method: 'DELETE', url: `${NOTES}/documents`, query: { id: ['b', 'none'] } });
  expect(deleted.json()).toEqual({ deleted: 1 });
  expect((await get(`${NOTES}/documents`, { id: 'b' })).json().code).toBe('unknown_document');
  await send({ method: 'DELETE', url: NOTES });
  expect((await get('/v1/collections')).json()).toEqual({ collections: [] });
});

test('follows its model to a new version', async () => {
  const file = join(scratchFolder(), 'model.bin');
  copyFileSync(TINY, file);
  const { send, get, post, catalog } = await testApp([file]);
  await send({ method: 'PUT', url: NOTES });
  await post(`${NOTES}/documents`, { documents: DOCUMENTS });
  copyFileSync(fixture('models/tiny-hs.bin'), file);
  await catalog.apply(await planOf([file]));

  const [best] = (await post(`${NOTES}/search`, { query: 'green tea', mode: 'vector' })).json().results;
  expect(best).toMatchObject({ id: 'a/1', score: expect.closeTo(1, 5) });
  expect((await get(NOTES)).json()).toMatchObject({ fingerprint: catalog.named('model').fingerprint, pending: 0 });
});

test.for([
  [{}, {}, 200],
  [{}, { origin: 'http://localhost:80', 'sec-fetch-site': 'same-origin' }, 200],
  [{}, { origin: 'http://elsewhere.example' }, 403],
  [{ corsOrigins: ['*'] }, { origin: 'http://elsewhere.example' }, 403],
  [{}, { host: 'elsewhere.example', origin: 'http://elsewhere.example' }, 403],
  [{}, { 'sec-fetch-site': 'cross-site' }, 403],
  [{}, { 'x-forwarded-for': '192.0.2.1' }, 403],
  [{}, { via: '1.1 proxy' }, 403],
  [{}, { 'x-real-ip': '192.0.2.1' }, 403],
  [{}, { 'x-forwarded-proto': 'https' }, 403],
  [{ host: '0.0.0.0' }, {}, 403],
  [{ host: '0.0.0.0', apiKeys: ['key'] }, { authorization: 'Bearer key', host: 'search.example' }, 200],
])('with settings %j and headers %j, collections answer %i', async ([settings, headers, status]) => {
  const { get } = await testApp([TINY], settings);
  const reply = await get('/v1/collections', {}, headers);
  expect(reply.statusCode).toBe(status);
  if (status === 403) expect(reply.json().detail).toContain('--api-key');
});

test('a stateless replica refuses collections, even with the key', async () => {
  const { get } = await testApp([TINY], { stateless: true, apiKeys: ['key'] });
  const reply = await get('/v1/collections', {}, { authorization: 'Bearer key' });
  expect(reply.json()).toMatchObject({ status: 403, detail: expect.stringContaining('--stateless') });
});
