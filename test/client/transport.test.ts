import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { send } from '../../src/client/transport.js';

/** A server that gives these answers in turn. */
async function scripted(...answers) {
  const paths = [];
  const server = createServer((request, reply) => answers[paths.push(request.url) - 1](reply)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}/prefix`;
  return { paths, call: (options = {}, call = {}) => send({ url, ...options }, 'GET', '/route', call) };
}

const answer = (status, body, headers?) => (reply) => reply.writeHead(status, headers).end(body);
const hangUp = (reply) => reply.destroy();

test('tries again after a lost connection and a busy server', async () => {
  const { call, paths } = await scripted(hangUp, answer(503, '{}'), answer(200, '{"done":true}'));
  expect(await call({}, { query: { id: ['a', 'b'], unset: undefined } })).toEqual({ done: true });
  expect(paths).toEqual(Array(3).fill('/prefix/route?id=a&id=b'));
});

test("gives up after its retries, and makes sense of a proxy's page", async () => {
  const { call, paths } = await scripted(answer(502, '<html>'), answer(502, '<html>'));
  await expect(call({ retries: 1 })).rejects.toMatchObject({ status: 502, message: 'The server answered 502.' });
  expect(paths).toHaveLength(2);
});

test("does not repeat a refused request, and reads OpenAI's shape of error", async () => {
  const { call, paths } = await scripted(answer(404, '{"error":{"code":"unknown_model","message":"None."}}'));
  await expect(call()).rejects.toMatchObject({ code: 'unknown_model', message: 'None.' });
  expect(paths).toHaveLength(1);
});

test('its time limit covers the wait that Retry-After asks for', async () => {
  const { call } = await scripted(answer(503, '{}', { 'retry-after': '3600' }));
  await expect(call({ timeoutMs: 200 })).rejects.toHaveProperty('name', 'TimeoutError');
});

test('a call can be aborted', async () => {
  const abort = new AbortController();
  const { call } = await scripted(() => abort.abort());
  await expect(call({}, { signal: abort.signal })).rejects.toHaveProperty('name', 'AbortError');
});
