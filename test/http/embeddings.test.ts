import { OpenAIEmbeddings } from '@langchain/openai';
import OpenAI from 'openai';
import { afterAll, describe, expect, it } from 'vitest';
import { cosine } from '../../src/model/cosine.js';
import { appOf, testApp } from '../support/app.js';
import { expectedFor } from '../support/expected.js';
import { fixture } from '../support/files.js';
import { vectorOf } from '../support/texts.js';

const TINY = fixture('models/tiny.bin');
const { app, catalog, get, post, send } = await appOf([TINY], { aliases: [['text-embedding-ada-002', 'tiny']] });
const baseURL = `${await app.listen({ port: 0, host: '127.0.0.1' })}/v1`;
afterAll(() => app.close());

const { embedder } = catalog.pick('embedder');
const { dimensions } = embedder;
const TEXTS = ['The king, at last.', "İstanbul'da kedi"];
const vector = (text, pooling) => [...vectorOf(embedder, text, pooling)];
const exact = (values) => values.map(Math.fround);

describe('OpenAI', () => {
  const client = new OpenAI({ baseURL, apiKey: 'none' });
  const embed = async (body) => (await post('/v1/embeddings', body)).json();

  it('serves the official SDK on its default settings', async () => {
    const { data, model, usage } = await client.embeddings.create({ model: 'tiny', input: TEXTS });
    expect(data.map(({ index, embedding }) => [index, embedding])).toEqual(TEXTS.map((text, at) => [at, vector(text)]));
    expect([model, usage]).toEqual(['tiny', { prompt_tokens: 10, total_tokens: 10 }]);
  });

  it("serves LangChain under an alias for its default model's name", async () => {
    const embeddings = new OpenAIEmbeddings({ apiKey: 'none', configuration: { baseURL } });
    expect(await embeddings.embedDocuments([...TEXTS, ''])).toEqual([...TEXTS, ''].map((text) => vector(text)));
    expect(await embeddings.embedQuery(TEXTS[0])).toEqual(vector(TEXTS[0]));
  });

  it('lists the real models for an unknown one', async () => {
    await expect(client.embeddings.create({ model: 'large', input: 'a' })).rejects.toMatchObject({
      status: 404,
      param: 'model',
      message: expect.stringContaining('tiny, text-embedding-ada-002'),
    });
  });

  it('decodes token ids', async () => {
    const ids = [2028, 374, 264, 1296, 2246, 13];
    const texts = await embed({ input: ['This is a test document.', '你好', ''] });
    expect(await embed({ input: [ids, [57668, 53901], []] })).toEqual(texts);
    expect((await embed({ input: ids })).data).toEqual([texts.data[0]]);
  });

  it('marks a text with nothing usable', async () => {
    const reply = await post('/v1/embeddings', { input: ['king', '?!'], dimensions, user: 'me' });
    expect(reply.json().data.map(({ empty }) => empty)).toEqual([undefined, true]);
    expect(reply.json().data[1].embedding).toEqual(Array(dimensions).fill(0));
    expect(reply.headers['wordwell-empty-texts']).toBe('1');
  });

  it("gives fastText's sentence vector on request", async () => {
    const [{ text, vector }] = expectedFor(TINY).sentences;
    expect(exact((await embed({ input: text, pooling: 'fasttext' })).data[0].embedding)).toEqual(exact(vector));
  });

  it.each([
    [{}, 'input', /give a text/],
    [{ input: [] }, 'input', /empty/],
    [{ input: ['a', 1] }, 'input', /give a text/],
    [{ input: [[1], [200_000]] }, 'input', /input.1: 200000 is no token/],
    [{ input: Array(2049).fill('a') }, 'input', /--max-texts/],
    [{ input: 'a', dimensions: 2 }, 'dimensions', /not trained to be cut/],
    [{ input: 'a', pooling: 'max' }, 'pooling', /fasttext/],
  ])('refuses bad request %#', async (body, param, message) => {
    const reply = await post('/v1/embeddings', body);
    expect(reply.statusCode).toBe(400);
    expect(reply.json().error).toMatchObject({ param, message: expect.stringMatching(message) });
  });
});

describe('TEI', () => {
  it('answers a bare matrix, even for one text', async () => {
    expect((await post('/embed', { inputs: TEXTS })).json().map(exact)).toEqual(TEXTS.map((text) => vector(text)));
    expect((await post('/embed', { inputs: 'king', truncate: true })).json().map(exact)).toEqual([vector('king')]);
    expect((await get('/info')).json()).toMatchObject({ model_id: 'tiny', max_client_batch_size: 2048 });
  });

  it('answers 422 to bad input and 429 when full', async () => {
    const reply = await post('/embed', { inputs: 3 });
    expect([reply.statusCode, reply.json().error_type]).toEqual([422, 'Validation']);
    const full = await testApp([TINY], { maxQueue: 0 });
    expect((await full.post('/embed', { inputs: ['a', 'b'] })).statusCode).toBe(429);
  });
});

describe('Weaviate', () => {
  it('takes a body with no Content-Type', async () => {
    const payload = JSON.stringify({ text: 'a "king"', dims: 0, vector: null, error: '', config: {} });
    const body = (await send({ method: 'POST', url: '/vectors', payload })).json();
    expect(body).toMatchObject({ text: 'a "king"', dim: dimensions, dims: dimensions });
    expect(exact(body.vector)).toEqual(vector('a "king"'));
    expect((await post('/vectors', {})).json().error).toMatch(/^text:/);
    expect((await get('/meta')).json().model.name).toBe('tiny');
  });
});

it('opens only the probes without the key, and is not ready without a model', async () => {
  const statuses = ({ get }) =>
    Promise.all(
      ['/health', '/.well-known/ready', '/.well-known/live', '/info', '/meta'].map(
        async (url) => (await get(url)).statusCode,
      ),
    );
  expect(await statuses(await testApp([TINY], { apiKeys: ['key'] }))).toEqual([200, 204, 204, 401, 401]);
  expect((await statuses(await testApp([]))).slice(0, 3)).toEqual([503, 503, 204]);
});

describe('similarity of texts', () => {
  const ofTexts = (a, b) => cosine(vectorOf(embedder, a), vectorOf(embedder, b));
  const ofWords = (a, b) => catalog.pick('words').words.similarity(a, b);
  const ask = async (query) => (await get('/v1/similarity', query)).json();

  it('compares as texts when a side has several words, or on request', async () => {
    expect((await ask({ a: TEXTS[0], b: 'kedi' })).similarity).toBe(ofTexts(TEXTS[0], 'kedi'));
    expect((await ask({ a: 'king', b: 'kedi', as: 'texts' })).similarity).toBe(ofTexts('king', 'kedi'));
    expect((await ask({ a: 'a king', b: 'kedi', as: 'words' })).similarity).toBe(ofWords('a king', 'kedi'));
  });

  it('never disguises a text with nothing usable', async () => {
    expect((await ask({ a: '? !', b: 'kedi' })).code).toBe('unknown_word');
    const pairs = [TEXTS, ['? !', 'kedi'], ['king', 'kedi'], ['king '.repeat(5000), 'king']];
    const expected = [ofTexts(...TEXTS), null, ofWords('king', 'kedi'), expect.closeTo(1, 5)];
    expect((await post('/v1/similarity', { pairs })).json().similarities).toEqual(expected);
  });
});

it('holds token ids to the size of the text that they stand for', async () => {
  const { post } = await testApp([fixture('models/tiny.bin')], { maxBodyBytes: 1000 });
  const spaces = (count) => post('/v1/embeddings', { input: Array(count).fill(58_040) }); // 128 each
  expect((await spaces(7)).statusCode).toBe(200);
  expect((await spaces(8)).json().error).toMatchObject({ code: 'limit_exceeded', param: 'input' });
});
