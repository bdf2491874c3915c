import { EventEmitter, once } from 'node:events';
import { request } from 'node:http';
import { expect, it } from 'vitest';
import { Catalog } from '../../src/catalog/catalog.js';
import { Queue } from '../../src/http/queue.js';
import { DEFAULT_SETTINGS } from '../../src/http/settings.js';
import { testApp } from '../support/app.js';
import { fixture } from '../support/files.js';

const queueOf = (settings) => new Queue(new Catalog(), { ...DEFAULT_SETTINGS, ...settings });
const replyOf = () => ({ raw: new EventEmitter(), request: { raw: { socket: new EventEmitter() } } });
const untilAborted = (signal) => once(signal, 'abort').then(() => signal.throwIfAborted());

it('refuses work past its depth, and drops work whose client has gone', async () => {
  const queue = queueOf({ maxQueue: 1 });
  const reply = replyOf();
  const first = queue.run(reply, untilAborted);
  await expect(queue.run(replyOf(), untilAborted)).rejects.toMatchObject({ code: 'overloaded' });
  reply.raw.emit('close');
  await expect(first).rejects.toThrow(/client has gone/);
  expect(await queue.run(replyOf(), async () => 'done')).toBe('done');
});

it('gives up when the time is up', async () => {
  await expect(queueOf({ timeout: 0.01 }).run(replyOf(), untilAborted)).rejects.toMatchObject({ code: 'timed_out' });
});

it('holds the bytes of a reply until it is read', () => {
  const queue = queueOf({ maxQueueBytes: 2_000_000 });
  const reply = replyOf();
  queue.expectValues(reply, 100_000, 'words');
  expect(() => queue.expectValues(replyOf(), 100_000, 'words')).toThrow(/--max-queue-bytes/);
  reply.raw.emit('close');
  reply.request.raw.socket.emit('close');
  expect(queue.bytes).toBe(0);
});

it('answers 503 with Retry-After to long work, and still answers lookups', async () => {
  const { get, post } = await testApp([fixture('models/tiny.bin')], { maxQueue: 0 });
  const refused = await post('/v1/vectors', { words: Array(5000).fill('word') });
  expect([refused.statusCode, refused.headers['retry-after']]).toEqual([503, '1']);
  expect((await post('/v1/vectors', { words: ['word'] })).statusCode).toBe(200);
  expect((await get('/v1/vector', { word: 'word' })).statusCode).toBe(200);
});

it('counts a chunked body as it arrives', async () => {
  const { app, get } = await testApp([fixture('models/tiny.bin')], { maxQueueBytes: 100_000, maxBodyBytes: 200_000 });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  const held = async () => Number(/^wordwell_queue_bytes (\d+)/m.exec((await get('/metrics')).body)[1]);
  function begin(bytes) {
    const call = request(`${url}/v1/vectors`, { method: 'POST', agent: false }).on('error', () => {});
    const status = new Promise((resolve) => call.on('response', (reply) => resolve(reply.resume().statusCode)));
    call.write(' '.repeat(bytes));
    return { call, status, finish: () => call.end('{"words":["a"]}') && status };
  }
  const [large, ...tiny] = [60_000, ...Array(24).fill(1)].map(begin);
  await expect.poll(held).toBe(60_000);
  expect(await begin(60_000).status).toBe(503);
  expect(await Promise.all([large, ...tiny].map(({ finish }) => finish()))).toEqual(Array(25).fill(200));
  await expect.poll(held).toBe(0);
  expect(await begin(200_001).status).toBe(413);

  const abandoned = begin(50_000);
  await expect.poll(held).toBe(50_000);
  abandoned.call.destroy();
  await expect.poll(held).toBe(0);
});
