import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { openModel } from '../../src/catalog/open-model.js';
import { pullModel } from '../../src/catalog/pull.js';
import { wordwell } from '../support/cli.js';
import { expectedFor, expectVector } from '../support/expected.js';
import { fixture, scratchFolder } from '../support/files.js';
import { refusal, zipOf } from '../support/model-files.js';

const TINY = readFileSync(fixture('models/tiny.bin'));
const KING = expectedFor(fixture('models/tiny.bin')).words.find(({ word }) => word === 'king').vector;
const hashOf = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** A file server on loopback. `intercept` may answer a request itself; `cutAfter` drops each reply part-way. */
async function publisher(content, behavior = {}) {
  const mock = { content, ranges: true, tagged: true, requests: [], ...behavior };
  const server = createServer((request, reply) => {
    mock.requests.push({ path: request.url, ...request.headers });
    if (mock.intercept?.(request, reply)) return;
    const { length } = mock.content;
    const from = mock.ranges ? Number(/\d+/.exec(request.headers.range ?? '0')[0]) : 0;
    if (from >= length) return reply.writeHead(416).end();
    reply.writeHead(from > 0 ? 206 : 200, {
      'content-length': length - from,
      ...(mock.tagged && { etag: `"${hashOf(mock.content)}"` }),
      ...(from > 0 && { 'content-range': `bytes ${from}-${length - 1}/${length}` }),
    });
    if (!(from + mock.cutAfter < length)) return reply.end(mock.content.subarray(from));
    reply.write(mock.content.subarray(from, from + mock.cutAfter), () => setTimeout(() => reply.destroy(), 50));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(mock, { origin, url: `${origin}/tiny.bin`, output: join(scratchFolder(), 'pulled.wordwell') });
}

const pull = ({ url, output }, options = {}) => pullModel(url, { output, retryPauseMs: 1, ...options });
const besideOutput = ({ output }) => readdirSync(dirname(output));

async function expectPulled(mock, vector = KING) {
  const model = await openModel(mock.output);
  expectVector(model.vector('king').vector, vector);
  await model.close();
  expect(besideOutput(mock)).toEqual(['pulled.wordwell']);
}

/** Leaves the first 20,000 bytes downloaded, as Ctrl-C would. */
async function interruptedPull(mock) {
  const abort = new AbortController();
  const onProgress = ({ done }) => done === 20_000 && abort.abort();
  mock.cutAfter = 20_000;
  await expect(pull(mock, { signal: abort.signal, onProgress })).rejects.toHaveProperty('name', 'AbortError');
  Object.assign(mock, { cutAfter: undefined, requests: [] });
}

test('the command pulls a name from a mirror into the current folder, with the language in the name', async () => {
  const mock = await publisher(gzipSync(TINY));
  const cwd = scratchFolder();
  const result = await wordwell(['pull', 'cc.tr.300', '--mirror', `${mock.origin}/files/`, '--json'], { cwd });
  expect(result.json()).toMatchObject({ name: 'cc.tr.300', language: 'tr', words: 129 });
  expect(mock.requests.map(({ path }) => path)).toEqual(['/files/cc.tr.300.bin.gz']);
  expect(readdirSync(cwd)).toEqual(['cc.tr.300.wordwell']);
});

test('takes the named model out of a zip of several', async () => {
  const mock = await publisher(
    zipOf({ 'glove.6B.50d.txt': 'king 1 2\nx 0 1\n', 'glove.6B.100d.txt': 'king 3 4\nx 0 1\n' }),
  );
  await pullModel('glove.6B.100d', { mirror: mock.origin, output: mock.output });
  await expectPulled(mock, [3, 4]);
});

test('carries on after each dropped connection, however many there are', async () => {
  const mock = await publisher(TINY, { cutAfter: 8000 });
  await pull(mock, { sha256: hashOf(TINY) });
  expect(mock.requests).toHaveLength(7);
  await expectPulled(mock);
});

test.for([
  ['carries on', {}, ['bytes=19999-']],
  ['starts again if the server has no ranges', { ranges: false }, ['bytes=19999-']],
  ['starts again if the server names no version', { tagged: false }, ['bytes=19999-', undefined]],
])('a second run %s', async ([, behavior, ranges]) => {
  const mock = await publisher(TINY, behavior);
  await interruptedPull(mock);
  await pull(mock, { sha256: hashOf(TINY) });
  expect(mock.requests.map(({ range }) => range)).toEqual(ranges);
  await expectPulled(mock);
});

test.for([TINY.length, 2 * TINY.length])('never joins a file to part of an older one of %d bytes', async (length) => {
  const mock = await publisher(Buffer.alloc(length, 1));
  await interruptedPull(mock);
  mock.content = TINY;
  await pull(mock, { sha256: hashOf(TINY) });
  await expectPulled(mock);
});

test('gets through a passing 503, a redirect and a content encoding', async () => {
  const answers = [
    (reply) => reply.writeHead(503).end(),
    (reply) => reply.writeHead(302, { location: '/moved' }).end(),
    (reply) => reply.setHeader('content-encoding', 'gzip').end(gzipSync(TINY)),
  ];
  const mock = await publisher(TINY, { intercept: (_, reply) => answers.shift()(reply) });
  await pull(mock);
  await expectPulled(mock);
});

test('keeps a finished download when the import needs another option', async () => {
  const mock = await publisher(zipOf({ 'a.txt': 'king 1 2\nx 0 1\n', 'b.txt': 'king 3 4\nx 0 1\n' }));
  await expect(pull(mock)).rejects.toThrow('holds 2 models');
  await pull(mock, { member: 'b.txt' });
  expect(mock.requests[1].range).toBe(`bytes=${mock.content.length - 1}-`);
  await expectPulled(mock, [3, 4]);
});

test('pulls that start together download once, and an existing store is never fetched over', async () => {
  const mock = await publisher(TINY);
  await Promise.all([1, 2, 3].map(() => pull(mock, { skipExisting: true })));
  await expect(pull(mock)).rejects.toMatchObject({ code: 'already_exists' });
  expect(mock.requests).toHaveLength(1);
  await expectPulled(mock);
});

const answering = (status, headers) => ({ intercept: (_, reply) => reply.writeHead(status, headers).end('x') });

test.for([
  ['a missing file', answering(404), {}, refusal('download_failed', /tiny.bin answered 404/)],
  ['a server that stays down', answering(502), {}, refusal('download_failed', /answered 502. Run the command again/)],
  ['a file too big for the disk', answering(200, { 'content-length': 1e15 }), {}, refusal('out_of_space', /1300 TB/)],
  [
    'a web page',
    { content: Buffer.from('<!DOCTYPE html><p>Log in') },
    {},
    refusal('unknown_format', /^http:.*tiny.bin/),
  ],
  ['a wrong checksum', {}, { sha256: '0'.repeat(64) }, refusal('malformed_file', hashOf(TINY))],
])('refuses %s, leaves nothing, and shows no secret', async ([, behavior, options, expected]) => {
  const mock = await publisher(TINY, behavior);
  const url = `${mock.url.replace('//', '//me:secret@')}?signature=secret`;
  const error = await pull({ ...mock, url }, options).catch((thrown) => thrown);
  expect(error).toMatchObject(expected);
  expect(error.message).not.toContain('secret');
  expect(mock.requests[0]).toMatchObject({
    path: '/tiny.bin?signature=secret',
    authorization: `Basic ${btoa('me:secret')}`,
  });
  expect(besideOutput(mock)).toEqual([]);
});

test('an existing store is accepted only if it came from the pinned download', async () => {
  const mock = await publisher(TINY);
  await pull(mock);
  await pull(mock, { skipExisting: true, sha256: hashOf(TINY).toUpperCase() });
  const pinned = pull(mock, { skipExisting: true, sha256: '0'.repeat(64) });
  await expect(pinned).rejects.toMatchObject(refusal('already_exists', hashOf(TINY)));
  expect(mock.requests).toHaveLength(1);
});
