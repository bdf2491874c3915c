import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Catalog } from '../../src/catalog/catalog.js';
import { openModel } from '../../src/catalog/open-model.js';
import { sourcesAt } from '../../src/catalog/sources.js';
import { Watcher } from '../../src/catalog/watcher.js';
import { createLog } from '../../src/http/log.js';
import { scratchFolder } from '../support/files.js';
import { buildStore, rowsOf } from '../support/rows.js';

const vec = (value) => `2 2\na ${value} 0\nb 0 1\n`;

function watch(...paths) {
  const catalog = new Catalog();
  const cacheDir = scratchFolder();
  let applied = Promise.resolve();
  const onPlan = (plan) => {
    applied = catalog.apply(plan);
  };
  const { signal } = new AbortController();
  const watcher = new Watcher(paths, { cacheDir, warm: true, log: createLog('silent'), signal, onPlan });
  const check = () => watcher.check().then(() => applied);
  return {
    catalog,
    cacheDir,
    check,
    start: () => watcher.start().then(() => applied),
    settle: () => check().then(check),
    value: (name = 'm') => catalog.pick('words', name).words.vector('a').vector[0],
  };
}

it('follows a file that is overwritten, broken, joined by another and removed', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'm.vec'), vec(1));
  const { catalog, cacheDir, start, check, settle, value } = watch(folder);
  await start();

  writeFileSync(join(folder, 'm.vec'), vec(2));
  await check();
  expect(value()).toBe(1);
  await check();
  expect([value(), readdirSync(cacheDir).length]).toEqual([2, 1]);

  writeFileSync(join(folder, 'm.vec'), '9 2\na 3 0\n');
  await buildStore(rowsOf([['a', [4]]]), join(folder, 'n.wordwell'));
  await settle();
  expect([value(), value('n')]).toEqual([2, 4]);
  expect(catalog.plan.problems).toEqual([{ model: 'm', code: 'truncated_file' }]);

  rmSync(join(folder, 'm.vec'));
  await buildStore(rowsOf([['a', [5]]]), join(folder, 'n.wordwell'), { overwrite: true });
  await settle();
  expect([catalog.models.length, value('n'), catalog.plan.problems, readdirSync(cacheDir)]).toEqual([1, 5, [], []]);
});

it('follows a swapped link, as Kubernetes updates a volume', async () => {
  const folder = scratchFolder();
  const publish = (version) => {
    mkdirSync(join(folder, `..${version}`));
    writeFileSync(join(folder, `..${version}`, 'm.vec'), vec(version));
    symlinkSync(`..${version}`, join(folder, '..next'));
    renameSync(join(folder, '..next'), join(folder, '..data'));
  };
  publish(1);
  symlinkSync('..data/m.vec', join(folder, 'm.vec'));
  const { start, settle, value } = watch(folder);
  await start();
  publish(2);
  await settle();
  expect(value()).toBe(2);
});

it('refuses to start on a missing path, an empty folder, a shared name or a bad file', async () => {
  const folder = scratchFolder();
  expect(() => watch(join(folder, 'm.vec'))).toThrow(/does not exist/);
  expect(() => watch(folder)).toThrow(/holds no store/);
  writeFileSync(join(folder, 'm.vec'), '<!doctype html>');
  await expect(watch(folder).start()).rejects.toMatchObject({ code: 'unknown_format' });
  writeFileSync(join(folder, 'm.txt'), vec(1));
  expect(() => watch(folder)).toThrow(/would both be the model m/);
});

it('keeps the old version while a file with no header holds only its first words', async () => {
  const file = join(scratchFolder(), 'm.txt');
  writeFileSync(file, 'a 1 0\nb 0 1\nc 1 1\n');
  const { catalog, start, settle, value } = watch(file);
  await start();
  writeFileSync(file, 'a 2 0\nb 0 1\n');
  await settle();
  expect([value(), catalog.plan.problems]).toMatchObject([1, [{ model: 'm' }]]);
  expect(readdirSync(catalog.plan.models[0].folder)).toContain('words.lmdb');
  writeFileSync(file, 'a 3 0\nc 0 1\n');
  await settle();
  expect([value(), catalog.plan.problems]).toEqual([3, []]);
});

it('goes on reloading past entries and paths that cannot be read', async () => {
  const [folder, named] = [scratchFolder(), join(scratchFolder(), 'named.vec')];
  for (const file of [join(folder, 'm.vec'), named]) writeFileSync(file, vec(1));
  const { catalog, start, settle, value } = watch(folder, named);
  await start();
  rmSync(named);
  for (const loop of [join(folder, 'loop'), join(folder, 'broken.vec'), named]) symlinkSync(loop, loop);
  writeFileSync(join(folder, 'm.vec'), vec(2));
  await settle();
  expect([value(), value('named'), catalog.plan.problems]).toEqual([2, 1, [{ model: 'broken', code: 'not_found' }]]);
});

it('passes over papers, but not models that are named like them', () => {
  const folder = scratchFolder();
  const papers = ['README.txt', 'WORDNET-LICENSE.txt', 'notice_en.txt', 'LICENSE'];
  for (const name of [...papers, 'license-terms.vec', 'noticeboard.txt']) writeFileSync(join(folder, name), vec(1));
  mkdirSync(join(folder, 'notices.wordwell'));
  expect(sourcesAt(folder).map(({ name }) => name)).toEqual(['license-terms', 'noticeboard', 'notices']);
});

it.skipIf(process.platform === 'win32')(
  'an import sweeps stores whose files are gone, unless new or served',
  async () => {
    const folder = scratchFolder();
    const fileOf = (name) => join(folder, `${name}.vec`);
    for (const name of ['served', 'gone', 'kept', 'second', 'third']) writeFileSync(fileOf(name), vec(1));
    const { cacheDir, start } = watch(fileOf('served'));
    const use = async (name) => (await openModel(fileOf(name), { cacheDir })).close();
    const cached = () => readdirSync(cacheDir).map((name) => name.split('-')[0]);
    await Promise.all([start(), use('gone'), use('kept')]);
    for (const name of ['served', 'gone']) rmSync(fileOf(name));
    await use('second');
    expect(cached()).toContain('gone');

    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 120_000);
    onTestFinished(() => clock.mockRestore());
    await use('third');
    expect(cached()).toEqual(['kept', 'second', 'served', 'third']);
  },
);
