// Clients that are slow, that stop reading, or that vanish must cost the server nothing for long.
import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { largeModel, metric, PATIENTLY, serve } from '../../support/services.js';
import { post } from '../../support/traffic.js';

const { path } = largeModel(50_000, 300);
const wordsUpTo = (count) => Array.from({ length: count }, (_, at) => `w${at}`);
/** Its reply is 35 MB, far more than a socket buffers. */
const LARGE = { words: wordsUpTo(10_000) };
const LONG = { queries: wordsUpTo(1000).map((word) => ({ word })) };

function rawPost(route, body) {
  const json = JSON.stringify(body);
  return `POST ${route} HTTP/1.1\r\nHost: x\r\nContent-Length: ${json.length}\r\n\r\n${json}`;
}

function sendRaw({ url }, bytes) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  socket.write(bytes);
  onTestFinished(() => void socket.destroy());
  return socket;
}

const statusOf = async (asked) => (await asked).status;
const lookup = ({ url }) => statusOf(fetch(`${url}/v1/vector?word=w1`));
const queued = async (server) => [
  await metric(server, 'wordwell_queue_depth'),
  await metric(server, 'wordwell_queue_bytes'),
];

test('requests that never finish arriving are answered 408, and lookups go on meanwhile', async () => {
  const server = await serve([path, '--timeout=2']);
  const request = rawPost('/v1/vectors', LARGE);
  const stalled = Array.from({ length: 40 }, (_, at) => text(sendRaw(server, request.slice(0, at % 2 ? 20 : 2000))));
  expect(await lookup(server)).toBe(200);
  // A silent connection may also simply be closed.
  for (const reply of await Promise.all(stalled)) expect(reply).toMatch(/^(HTTP\/1.1 408|$)/);
  await expect.poll(() => queued(server), PATIENTLY).toEqual([0, 0]);
});

test('a request that drips in is cut off too', async () => {
  const server = await serve([path, '--timeout=1']);
  const socket = sendRaw(server, rawPost('/v1/vectors', LARGE).slice(0, 100));
  const drip = setInterval(() => socket.write(' '), 100);
  const [reply] = await once(socket, 'data').finally(() => clearInterval(drip));
  expect(String(reply)).toMatch(/^HTTP\/1.1 408/);
});

test('replies that nobody reads fill a bounded queue, which then refuses with 503 and empties by itself', async () => {
  const server = await serve([path, '--timeout=5', '--max-queue-bytes=80MB']);
  const readers = [1, 2].map(() => sendRaw(server, rawPost('/v1/vectors', LARGE)));
  await Promise.all(readers.map((socket) => once(socket, 'readable')));

  const refused = await post(`${server.url}/v1/vectors`, LARGE);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);
  expect(await lookup(server)).toBe(200);
  await expect.poll(() => queued(server), PATIENTLY).toEqual([0, 0]);
  expect(await statusOf(post(`${server.url}/v1/vectors`, { words: wordsUpTo(1000) }))).toBe(200);
});

test('work is dropped when its client has gone, and nothing is logged as a fault', async () => {
  const server = await serve([path, '--timeout=600', '--threads=1', '--max-queue=100']);
  const sockets = Array.from({ length: 100 }, () => sendRaw(server, rawPost('/v1/neighbors', LONG)));
  await expect.poll(() => metric(server, 'wordwell_queue_depth'), PATIENTLY).toBeGreaterThan(50);
  expect(await lookup(server)).toBe(200);

  for (const [at, socket] of sockets.entries()) at % 2 ? socket.resetAndDestroy() : socket.destroy();
  await expect.poll(() => queued(server), PATIENTLY).toEqual([0, 0]);
  const answered = await metric(
    server,
    'wordwell_request_duration_seconds_count',
    'route="/v1/neighbors",status="200"',
  );
  expect(answered).toBeLessThan(50);
  expect(await statusOf(fetch(`${server.url}/v1/neighbors?word=w1`))).toBe(200);
  expect(server.log()).not.toMatch(/"level":"(error|warn)"|Warning/);
});
