import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { seededRandom } from '../../../src/kernels/random.js';
import { Store } from '../../../src/store/store.js';
import { scratchFile, scratchFolder } from '../../support/files.js';
import { largeModel, PATIENTLY, run, start, WORDWELL, wordwell } from '../../support/services.js';

const [WORDS, DIMENSIONS] = [20_000, 100];
const versions = [1, 2].map((seed) => largeModel(WORDS, DIMENSIONS, seed));

const createdAt = (path) => statSync(path, { throwIfNoEntry: false })?.birthtimeMs ?? 0;

/** Checks every byte of a store, and that all its rows are of one version, which it returns. */
async function versionIn(folder) {
  const store = Store.open(folder);
  await store.verify();
  const vector = new Float32Array(DIMENSIONS);
  const holds = ({ vectorOf }) =>
    [0, WORDS / 2, WORDS - 1].every(
      (at) => store.vector(Buffer.from(`w${at}`), vector) && `${vector}` === `${vectorOf(at)}`,
    );
  const version = versions.findIndex(holds);
  await store.close();
  expect(version, 'the store holds the rows of one version').not.toBe(-1);
  return version;
}

test('imports killed at 50 random points never harm the store, and the next run removes their litter', async () => {
  const [folder, temporary] = [scratchFolder(), scratchFolder()];
  const target = join(folder, 'model.wordwell');
  const workspace = join(folder, '.model.wordwell.partial');

  /** Starts an import and waits until it is writing, since a kill while Node starts would prove nothing. */
  async function startImport(version) {
    const running = start([...WORDWELL, 'import', versions[version].path, '-o', target, '--force'], {
      env: { TMPDIR: temporary },
    });
    const before = createdAt(join(workspace, 'new'));
    while (running.child.exitCode === null && [0, before].includes(createdAt(join(workspace, 'new')))) await sleep(1);
    return running;
  }

  const first = await startImport(0);
  const began = performance.now();
  expect(await first.exited, first.log()).toBe(0);
  let span = performance.now() - began;

  const random = seededRandom(1);
  let current = 0;
  for (let kills = 0, tries = 0; kills < 50; tries++) {
    expect(tries).toBeLessThan(200);
    const running = await startImport(1 - current);
    const delay = random() * span;
    await sleep(delay);
    await running.stop('SIGKILL');
    expect([null, 0], running.log()).toContain(await running.exited);
    if (running.child.signalCode) kills++;
    else span = delay;
    // Replacing takes two renames. A kill between them leaves no store, and the next run puts the old one back.
    current = await versionIn(existsSync(target) ? target : join(workspace, 'old'));
  }

  await wordwell('import', versions[1].path, '-o', target, '--force');
  expect(await versionIn(target)).toBe(1);
  expect(readdirSync(folder)).toEqual(['model.wordwell']);
});

/** A file system of its own, to fill. Mounting needs root. */
async function smallDisk(size) {
  const folder = scratchFolder();
  await run('mount', '-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs', folder);
  onTestFinished(() => run('umount', '--lazy', folder));
  return folder;
}

test('a disk too small for the store is refused, and the old store is unharmed', async () => {
  const disk = await smallDisk('16m');
  const target = join(disk, 'model.wordwell');
  await wordwell('import', versions[0].path, '-o', target);
  await expect(wordwell('import', versions[1].path, '-o', target, '--force')).rejects.toThrow('Not enough disk space');
  expect(await versionIn(target)).toBe(0);
  expect(readdirSync(disk)).toEqual(['model.wordwell']);
});

test.for(['words.lmdb', 'neighbors.index'])(
  'a disk that fills up at %s gives a clear error and leaves nothing',
  async (file) => {
    const disk = await smallDisk('200m');
    const running = start([...WORDWELL, 'import', largeModel(200_000, 100).path, '-o', join(disk, 'model.wordwell')]);
    const started = () => existsSync(join(disk, '.model.wordwell.partial/new', file));
    await expect.poll(started, { ...PATIENTLY, interval: 1 }).toBe(true);
    running.child.kill('SIGSTOP');
    await run('sh', '-c', 'cat /dev/zero > "$0/filler"; true', disk).finally(() => running.child.kill('SIGCONT'));

    expect(await running.exited, running.log()).toBe(1);
    expect(running.log()).toMatch(/error: (The disk filled up|Not enough disk space)/);
    expect(readdirSync(disk)).toEqual(['filler']);
  },
);

test('a full disk stops an export or a write to a collection with a clear error, and loses nothing', async () => {
  const disk = await smallDisk('4m');
  for (const name of ['starter.vec', 'starter.vec.gz']) {
    await expect(wordwell('export', 'starter', '-o', join(disk, name))).rejects.toThrow('The disk filled up');
  }
  expect(readdirSync(disk)).toEqual([]);

  const collection = (...args) => wordwell('collection', ...args, '--data-dir', disk, '--json');
  const many = Array.from({ length: 20_000 }, (_, at) => `tea ${at}`).join('\n');
  await collection('add', 'notes', scratchFile('one.txt', 'coffee'), '--model', 'starter');
  await expect(collection('add', 'notes', scratchFile('many.txt', many))).rejects.toThrow(/disk .* is full/);
  expect(JSON.parse(await collection('search', 'notes', 'tea')).results).toMatchObject([{ text: 'coffee' }]);
});
