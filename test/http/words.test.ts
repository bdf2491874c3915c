import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, it } from 'vitest';
import { appOf } from '../support/app.js';
import { fixture } from '../support/files.js';

const expected = JSON.parse(readFileSync(fixture('models/tiny.bin.expected.json'), 'utf8'));
const entries = expected.words.filter(({ hex, vector }) => !hex && vector.some((value) => value !== 0));
const words = entries.map(({ word }) => word);
const matrix = Float32Array.from(entries.flatMap(({ vector }) => vector));
const floatsOf = (bytes) => new Float32Array(Uint8Array.from(bytes).buffer);
const NPY = { accept: 'application/x-npy' };

const { app, get, post, send } = await appOf([fixture('models/tiny.bin')]);
afterAll(() => app.close());

describe("fastText's own bits", () => {
  it('come one word at a time', async () => {
    for (const { word, id, vector } of entries) {
      const reply = (await get('/v1/vector', { word, verbatim: 'true' })).json();
      expect(reply).toMatchObject({ model: 'tiny', word, source: id < 0 ? 'subwords' : 'vocabulary' });
      expect(Float32Array.from(reply.vector)).toEqual(Float32Array.from(vector));
    }
  });

  it('come as JSON, base64 and NumPy', async () => {
    const body = { words, verbatim: true };
    const json = (await post('/v1/vectors', body)).json();
    expect(Float32Array.from(json.results.flatMap(({ vector }) => vector))).toEqual(matrix);
    const { results } = (await post('/v1/vectors', { ...body, encoding: 'base64' })).json();
    expect(floatsOf(Buffer.concat(results.map(({ vector }) => Buffer.from(vector, 'base64'))))).toEqual(matrix);
    const npy = (await post('/v1/vectors', body, NPY)).rawPayload;
    expect(npy.toString('latin1', 0, 128)).toContain(`'shape': (${words.length}, 10)`);
    expect(floatsOf(npy.subarray(128))).toEqual(matrix);
  });

  it('come in order from a batch long enough to be sliced', async () => {
    const many = Array.from({ length: 10_000 }, (_, at) => words[at % words.length]);
    const { results } = (await post('/v1/vectors', { words: many, verbatim: true })).json();
    expect(results.map(({ word }) => word)).toEqual(many);
    expect(Float32Array.from(results[9999].vector)).toEqual(Float32Array.from(entries[9999 % words.length].vector));
  });
});

it('never disguises a miss', async () => {
  const body = { words: [words[0], ''] };
  expect((await get('/v1/vector', { word: '' })).json()).toMatchObject({ status: 404, code: 'unknown_word' });
  expect((await post('/v1/vectors', body)).json().results[1]).toEqual({ word: '', source: 'none', vector: null });
  expect((await post('/v1/vectors', body, NPY)).json()).toMatchObject({ status: 422, code: 'missing_words' });
  const zeros = (await post('/v1/vectors', { ...body, missing: 'zeros' }, NPY)).rawPayload.subarray(-40);
  expect(floatsOf(zeros)).toEqual(new Float32Array(10));
  expect((await post('/v1/similarity', { pairs: [body.words] })).json().similarities).toEqual([null]);
});

it("keeps a user's word as text, and names the form that it matched", async () => {
  const word = '"},\\\u0000\ud800c\u0327';
  const { results } = (await post('/v1/vectors', { words: [word] })).json();
  expect(results[0]).toMatchObject({ word, matched: word.normalize() });
  expect((await post('/v1/vectors', { words: [] })).json().results).toEqual([]);
});

it("gives fastText's cosines", async () => {
  const [{ word, results }] = expected.neighbours;
  const [b, cosine] = results[0];
  expect((await get('/v1/similarity', { a: word, b })).json().similarity).toBeCloseTo(cosine, 5);
  expect((await post('/v1/similarity', { pairs: [[word, b]] })).json().similarities[0]).toBeCloseTo(cosine, 5);
});

it("shows an unknown word's n-grams, whose shares make the whole", async () => {
  const { subwords } = (await get('/v1/subwords', { word: 'ığü' })).json();
  expect(subwords.map(({ ngram }) => ngram)).toEqual(['<ığ', '<ığü', '<ığü>', 'ığü', 'ığü>', 'ğü>']);
  expect(subwords.reduce((sum, { contribution }) => sum + contribution, 0)).toBeCloseTo(1, 5);
});

it('answers 304 while the model is the same', async () => {
  const { headers } = await get('/v1/vector', { word: 'a' });
  expect(headers['wordwell-model']).toMatch(/^tiny@[0-9a-f]{16}$/);
  expect((await get('/v1/vector', { word: 'a' }, { 'if-none-match': headers.etag })).statusCode).toBe(304);
  expect((await get('/v1/vector', { word: 'a' }, { 'if-none-match': '"other"' })).statusCode).toBe(200);
});

it.each([
  [{ url: '/v1/vector' }, 400, /^word: /],
  [{ url: '/v1/vector?word=a&word=b' }, 400, /^word: /],
  [{ url: '/v1/vector?word=a&verbatim=maybe' }, 400, /^verbatim: /],
  [{ url: '/v1/vector?word=a&ignorecase=true' }, 400, /"ignorecase"/],
  [{ url: `/v1/vector?word=${'a'.repeat(8193)}` }, 422, /^word: 8,193 is over the limit of 8,192.*--max-word-bytes/],
  [{ url: '/v1/vector?word=a&model=other' }, 404, /The models are: tiny/],
  [{ url: '/v1/models/%zz' }, 400, /not a valid url/],
  [{ url: '/v1/nothing' }, 404, /\/docs/],
  [{ method: 'POST', url: '/v1/vectors' }, 400, /^body: /],
  [{ method: 'POST', url: '/v1/vectors', body: '{"words":' }, 400, /^body: not JSON/],
  [{ method: 'POST', url: '/v1/vectors', body: Buffer.from('{"words":["\xfd"]}', 'latin1') }, 400, /UTF-8/],
  [{ method: 'POST', url: '/v1/vectors', body: { words: ['a', 1] } }, 400, /^words\.1: /],
  [{ method: 'POST', url: '/v1/vectors', body: { words: Array(10_001).fill('a') } }, 422, /--max-words\./],
  [{ method: 'POST', url: '/v1/vectors', body: Buffer.alloc((16 << 20) + 1) }, 413, /--max-body-bytes/],
])('refuses bad request %# and says why', async (request, status, detail) => {
  const reply = await send(request);
  expect([reply.statusCode, reply.headers['content-type']]).toEqual([
    status,
    'application/problem+json; charset=utf-8',
  ]);
  expect(reply.json().detail).toMatch(detail);
});
