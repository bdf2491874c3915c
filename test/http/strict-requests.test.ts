import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { fixture } from '../support/files.js';

const TINY = [fixture('models/tiny.bin')];
const NOTES = '/v1/collections/notes';

test('a field that a route would not read is refused, and nothing is deleted', async () => {
  const { send, get, post } = await testApp(TINY);
  await send({ method: 'PUT', url: NOTES });
  const replies = [
    await send({ method: 'DELETE', url: `${NOTES}?id=a` }),
    await send({ method: 'DELETE', url: NOTES, body: { id: 'a' } }),
    await post('/v1/vectors?model=x', { words: ['a'] }),
    await get('/v1/models', { limit: '1' }),
  ];
  expect(replies.map((reply) => reply.json().code)).toEqual(Array(4).fill('invalid_request'));
  expect((await get(NOTES)).statusCode).toBe(200);
});

test("the OpenAI route ignores its clients' query fields, but not a model", async () => {
  const { post } = await testApp(TINY);
  const status = async (query, model?) => (await post(`/v1/embeddings?${query}`, { input: 'a', model })).statusCode;
  expect(await status('api-version=1&model=tiny')).toBe(200);
  expect(await status('model=other')).toBe(404);
  expect(await status('model=other', 'tiny')).toBe(400);
});

test.for(['vector?word=', 'subwords?word=', 'neighbors?word=', 'similarity?a=tea&b='])(
  '/v1/%s takes only UTF-8',
  async (route) => {
    const { send } = await testApp(TINY);
    const status = async (word) => (await send({ url: `/v1/${route}${word}` })).statusCode;
    expect([await status('caf%E9'), await status('caf%C3%A9'), await status('caf%25E9')]).toEqual([400, 200, 200]);
  },
);

test.for([
  ['/v1/classify', { text: 'a' }, /^texts: .*There is no field "text"/],
  [`${NOTES}/documents`, { documents: [{ id: 'a', content: 'b' }] }, /There is no field "content"/],
])('%s names an unknown field beside the missing one', async ([url, body, detail]) => {
  const { post } = await testApp(TINY);
  expect((await post(url, body)).json().detail).toMatch(detail);
});
