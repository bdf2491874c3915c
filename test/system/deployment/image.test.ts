// Builds and runs the Dockerfile with buildah, which needs root but no daemon and no image registry.
import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { expectedFor, expectVector } from '../../support/expected.js';
import { fixture, projectPath, scratchFolder } from '../../support/files.js';
import { getJson, processTree, run, startServer } from '../../support/services.js';

const BASE_PROGRAMS = ['sh', 'env', 'rm', 'ln', 'chmod', 'install', 'find', 'node'];

const storage = scratchFolder();
const BUILDAH = ['buildah', '--storage-driver=vfs', `--root=${storage}/root`, `--runroot=${storage}/run`];
const buildah = async (...args) => (await run(...BUILDAH, ...args)).trim();
const locate = async (program) => realpathSync((await run('sh', '-c', `command -v ${program}`)).trim());

/** A stand-in for node:slim, made of this machine's Node, npm and a few tools. */
async function assembleBase() {
  const container = await buildah('from', 'scratch');
  const root = await buildah('mount', container);
  for (const folder of ['etc', 'tmp', 'root', 'usr/local/bin']) mkdirSync(join(root, folder), { recursive: true });
  for (const program of BASE_PROGRAMS) {
    const path = await locate(program);
    cpSync(path, join(root, 'usr/bin', program));
    const libraries = (await run('ldd', path)).match(/\/\S+(?= \()/g);
    for (const library of libraries) cpSync(realpathSync(library), join(root, library));
  }
  // Native packages may link to these, which Node itself need not.
  const libc = dirname((await run('ldd', process.execPath)).match(/\/\S+\/libc\.so\.6/)[0]);
  for (const name of ['librt.so.1', 'libutil.so.1']) cpSync(realpathSync(join(libc, name)), join(root, libc, name));
  cpSync(join(await locate('npm'), '../..'), join(root, 'usr/lib/npm'), { recursive: true, verbatimSymlinks: true });
  symlinkSync('../lib/npm/bin/npm-cli.js', join(root, 'usr/bin/npm'));
  symlinkSync('usr/bin', join(root, 'bin'));
  writeFileSync(join(root, 'etc/passwd'), 'root:x:0:0::/root:/bin/sh\n');
  // npm uses this machine's registry, certificate authorities and cache.
  cpSync('/etc/ssl/certs/ca-certificates.crt', join(root, 'etc/ca.crt'));
  const registry = (await run('npm', 'config', 'get', 'registry')).trim();
  const npmrc = [`registry=${registry}`, 'cafile=/etc/ca.crt', 'cache=/npm-cache', 'prefer-offline=true'];
  writeFileSync(join(root, 'root/.npmrc'), npmrc.join('\n'));
  await buildah('config', '--env', 'PATH=/usr/local/bin:/usr/bin', container);
  await buildah('commit', '--rm', '--quiet', container, 'base');
}

let container: string;
let config: { Entrypoint: string[]; Cmd: string[]; Healthcheck: { Test: string[] }; Volumes: object };

beforeAll(async () => {
  await assembleBase();
  const cache = `--volume=${(await run('npm', 'config', 'get', 'cache')).trim()}:/npm-cache`;
  const flags = ['--isolation=chroot', '--pull-never', '--format=docker', '--build-arg=BASE_IMAGE=localhost/base'];
  await buildah('bud', ...flags, cache, '--tag=wordwell', projectPath('.'));
  container = await buildah('from', '--pull-never', 'wordwell');
  config = JSON.parse(await buildah('inspect', '--type=image', 'wordwell')).Docker.config;
});

const inside = (flags, command) => [...BUILDAH, 'run', '--isolation=chroot', ...flags, container, '--', ...command];
const portFlag = (port) => `--env=WORDWELL_PORT=${port}`;

/** Runs the image's own command. It shares this machine's network, so it is kept to loopback. */
function startImage(...flags) {
  const command = [...config.Entrypoint, ...config.Cmd];
  const local = '--env=WORDWELL_HOST=127.0.0.1';
  return startServer((port) => inside([portFlag(port), local, ...flags], command), { cores: undefined });
}

test('serves the starter when given nothing, as a user who is not root, and reports its health', async () => {
  const server = await startImage();
  const { neighbors } = await getJson(server, '/v1/neighbors?word=king');
  expect(neighbors.map(({ word }) => word)).toContain('queen');
  expect(readFileSync(`/proc/${processTree(server.pid).at(-1)}/status`, 'utf8')).toMatch(/^Uid:\s+1000\s/m);

  const healthCheck = () => run(...inside([portFlag(new URL(server.url).port)], config.Healthcheck.Test.slice(1)));
  await healthCheck();
  await server.stop();
  await expect(healthCheck()).rejects.toThrow('ended with code 1');
});

test('can write to nothing but its volumes', async () => {
  const skipped = ['/proc', '/sys', '/dev', '/root'].flatMap((path) => ['-path', path, '-prune', '-o']);
  const writable = await run(...inside([], ['find', '/', ...skipped, '-writable', '-print', '-prune']));
  expect(writable.trim().split('\n').sort()).toEqual(Object.keys(config.Volumes).sort());
});

test('imports a packed model from a read-only mount into the cache volume', async () => {
  const models = scratchFolder();
  writeFileSync(join(models, 'tiny.bin.gz'), gzipSync(readFileSync(fixture('models/tiny.bin'))));
  await run('chown', '-R', '1000', models);
  const server = await startImage(`--volume=${models}:/models:ro`);

  const { word, vector } = expectedFor(fixture('models/tiny.bin')).words[1];
  expectVector((await getJson(server, `/v1/vector?word=${encodeURIComponent(word)}`)).vector, vector);
  expect(await run(...inside([], ['find', '/cache', '-name', 'words.lmdb']))).toMatch(/^\/cache\/tiny-\S+\n$/);
});
