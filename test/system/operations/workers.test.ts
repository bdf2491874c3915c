import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { expectVector } from '../../support/expected.js';
import { scratchFile, scratchFolder } from '../../support/files.js';
import { getJson, isRunning, largeModel, metric, PATIENTLY, processTree, serve } from '../../support/services.js';
import { QUESTIONS, startTraffic, versionedModel } from '../../support/traffic.js';

const smallModel = () => scratchFile('model.vec', versionedModel(1));
const workersOf = (server) => processTree(server.pid).slice(1);

test('a worker that dies is replaced, and so are all of them at once', async () => {
  const server = await serve([smallModel(), '--workers=2']);
  for (const count of [1, 2]) {
    const killed = workersOf(server).slice(0, count);
    for (const pid of killed) process.kill(pid, 'SIGKILL');
    await expect.poll(() => killed.some(isRunning), PATIENTLY).toBe(false);
    await expect.poll(() => metric(server, 'wordwell_model_workers'), PATIENTLY).toBe(2);
    expect(workersOf(server)).toHaveLength(2);
  }
  const traffic = startTraffic(server.url);
  await expect.poll(() => traffic.answers + traffic.failures.length, PATIENTLY).toBeGreaterThan(30);
  expect(traffic.failures).toEqual([]);
});

test('a connection that was on its way to a dying worker is not left hanging', async () => {
  const server = await serve([smallModel(), '--workers=2']);
  const [doomed] = workersOf(server);
  process.kill(doomed, 'SIGSTOP');
  const outcomes = [];
  for (let client = 0; client < 4; client++) {
    const socket = connect(Number(new URL(server.url).port), '127.0.0.1');
    socket.write('GET /healthz HTTP/1.0\r\n\r\n');
    text(socket).then(
      (reply) => outcomes.push(reply.slice(0, 12)),
      (error) => outcomes.push(error.code),
    );
  }
  await expect.poll(() => outcomes, PATIENTLY).toEqual(Array(3).fill('HTTP/1.1 200'));
  process.kill(doomed, 'SIGKILL');
  await expect.poll(() => outcomes[3], PATIENTLY).toBe('ECONNRESET');
});

test('workers do not outlive a primary that is killed', async () => {
  const server = await serve([smallModel(), '--workers=2']);
  await QUESTIONS.neighbors(server.url);
  const workers = workersOf(server);
  server.child.kill('SIGKILL');
  await expect.poll(() => workers.filter(isRunning), PATIENTLY).toEqual([]);
});

test('metrics are summed over workers, and do not drop when one dies', async () => {
  const server = await serve([smallModel(), '--workers=3']);
  await Promise.all(Array.from({ length: 60 }, (_, turn) => QUESTIONS.vector(server.url, turn)));
  expect(await metric(server, 'wordwell_words_total', 'source="vocabulary"')).toBe(60);
  expect(await metric(server, 'wordwell_request_duration_seconds_count', 'route="/v1/vector"')).toBe(60);

  process.kill(workersOf(server)[0], 'SIGKILL');
  await expect.poll(server.log, PATIENTLY).toContain('A worker died');
  await expect.poll(() => metric(server, 'wordwell_model_workers'), PATIENTLY).toBe(3);
  expect(await metric(server, 'wordwell_words_total', 'source="vocabulary"')).toBe(60);
});

test('servers that start together on one new file import it once', async () => {
  const { path, vectorOf } = largeModel(30_000, 100);
  const cache = scratchFolder();
  const servers = await Promise.all([1, 1, 2].map((n) => serve([path, `--workers=${n}`, `--cache-dir=${cache}`])));
  expect(readdirSync(cache)).toHaveLength(1);
  const store = join(cache, readdirSync(cache)[0]);
  for (const server of servers) {
    expectVector((await getJson(server, '/v1/vector?word=w7')).vector, [...vectorOf(7)]);
    // Had another import replaced a server's store, its file would be listed as deleted.
    const mapped = readFileSync(`/proc/${processTree(server.pid).at(-1)}/maps`, 'utf8').match(/\/.*words\.lmdb.*/g);
    expect([...new Set(mapped)]).toEqual([join(store, 'words.lmdb')]);
  }
});

test('during a first import, liveness answers and readiness reports progress', async () => {
  const server = await serve([largeModel(100_000, 100).path], { ready: { path: '/healthz' } });
  await expect
    .poll(() => getJson(server, '/readyz'), PATIENTLY)
    .toMatchObject({ status: 'loading', importing: { model: 'large', total: expect.any(Number) } });
  const early = await fetch(`${server.url}/v1/vector?word=w1`);
  expect([early.status, early.headers.get('retry-after')]).toEqual([503, '1']);
  await expect.poll(() => getJson(server, '/readyz'), PATIENTLY).toEqual({ status: 'ready' });
});

test('SIGTERM during an import leaves no process and no litter', async () => {
  const cache = scratchFolder();
  const server = await serve([largeModel(100_000, 100).path, `--cache-dir=${cache}`], { ready: { path: '/healthz' } });
  await expect.poll(() => getJson(server, '/readyz'), PATIENTLY).toHaveProperty('importing');
  const processes = processTree(server.pid);
  await server.stop();
  expect(await server.exited).toBe(0);
  expect(processes.filter(isRunning)).toEqual([]);
  expect(readdirSync(cache)).toEqual([]);
});

test.for([1, 2])('SIGTERM drains a request in flight and waits for no idle client, on %d workers', async (workers) => {
  // A server that waited for this time-out would outlast the test's patience.
  const server = await serve([smallModel(), `--workers=${workers}`, '--drain-timeout=600', '--timeout=600']);
  const port = Number(new URL(server.url).port);
  const body = JSON.stringify({ words: ['w5'] });
  await QUESTIONS.neighbors(server.url); // Leaves a kept-alive connection and the search threads behind.
  const silent = connect(port, '127.0.0.1').on('error', () => {});
  await once(silent, 'connect');
  const socket = connect(port, '127.0.0.1');
  socket.write(
    `POST /v1/vectors HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: ${body.length}\r\n\r\n`,
  );
  await once(socket, 'readable');

  server.child.kill('SIGTERM');
  const refused = () =>
    fetch(`${server.url}/healthz`).then(
      () => false,
      () => true,
    );
  await expect.poll(refused, PATIENTLY).toBe(true);
  socket.write(body);
  expect(await text(socket)).toMatch(/200 OK.*"vector":\[1(\.0+)?,5/s);
  await expect.poll(() => server.child.exitCode, PATIENTLY).toBe(0);
});
