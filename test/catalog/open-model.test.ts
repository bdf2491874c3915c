import { chmodSync, readdirSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { importModel, openModel } from '../../src/index.js';
import { fixture, scratchFile, scratchFolder } from '../support/files.js';

it('imports a file once, and again when it changes or its copy is damaged', async () => {
  const file = scratchFile('m.txt', 'a 1 2\nb 3 4\n');
  const cacheDir = scratchFolder();
  const first = async () => (await openModel(file, { cacheDir })).vector('a').vector[0];
  const cached = () => join(cacheDir, readdirSync(cacheDir)[0], 'words.lmdb');

  expect(await Promise.all([first(), first()])).toEqual([1, 1]);
  const { mtimeMs } = statSync(cached());
  expect([await first(), statSync(cached()).mtimeMs]).toEqual([1, mtimeMs]);
  writeFileSync(file, 'a 5 2\nb 3 4\nc 0 0\n');
  expect([await first(), readdirSync(cacheDir).length]).toEqual([5, 1]);
  chmodSync(cached(), 0o644);
  truncateSync(cached(), 100);
  expect(await first()).toBe(5);
});

it('takes the language from the option, else from the name', async () => {
  const file = scratchFile('cc.tr.300.vec', 'a 1 2\n');
  const languageWith = async (options) => (await importModel(file, join(scratchFolder(), 'm'), options)).facts.language;
  expect([await languageWith({}), await languageWith({ language: 'AZ' })]).toEqual(['tr', 'az']);
});

it("refuses to drop a classifier's words", async () => {
  const importWith = (limit) => importModel(fixture('models/tiny-softmax.bin'), join(scratchFolder(), 'm'), { limit });
  await expect(importWith(5)).rejects.toThrow(/Leave out --limit/);
  expect(await importWith(1e6)).toHaveProperty('supervised.loss', 'softmax');
});
