import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, it } from 'vitest';
import { createFolder, sweepWorkspaces } from '../../src/store/atomic-folder.js';
import { scratchFolder } from '../support/files.js';

let parent = '';
let target = '';
beforeEach(() => {
  parent = scratchFolder();
  target = join(parent, 'a.wordwell');
});
const writing = (text) => async (folder) =>
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify({ formatVersion: 1, kind: 'words', text }));
const content = () => JSON.parse(readFileSync(join(target, 'manifest.json'), 'utf8')).text;

it('replaces a store only when asked, and never anything else', async () => {
  await createFolder(target, {}, writing('one'));
  await expect(createFolder(target, {}, writing('two'))).rejects.toThrow(/--force/);
  await createFolder(target, { overwrite: true }, writing('three'));
  expect(content()).toBe('three');
  mkdirSync(join(parent, 'photos'));
  await expect(createFolder(join(parent, 'photos'), { overwrite: true }, writing(''))).rejects.toThrow(/not a store/);
});

it('keeps the old store and leaves nothing behind when the disk fills', async () => {
  await createFolder(target, {}, writing('old'));
  const fill = async (folder) => {
    await writing('half')(folder);
    throw new Error('ENOSPC: no space left on device');
  };
  await expect(createFolder(target, { overwrite: true }, fill)).rejects.toMatchObject({ code: 'out_of_space' });
  expect([content(), readdirSync(parent)]).toEqual(['old', ['a.wordwell']]);
});

it('lets only the first of two builders build', async () => {
  const slow = createFolder(target, {}, (folder) => sleep(50).then(() => writing('first')(folder)));
  await expect(createFolder(target, {}, writing('second'))).rejects.toMatchObject({ code: 'already_exists' });
  await slow;
  expect(content()).toBe('first');
});

it('brings back a store whose replacement was killed between the renames', async () => {
  const workspace = join(parent, '.a.wordwell.partial');
  for (const name of ['old', 'new']) {
    mkdirSync(join(workspace, name), { recursive: true });
    await writing(name)(join(workspace, name));
  }
  writeFileSync(join(workspace, 'wordwell.lock'), '');
  sweepWorkspaces(parent);
  expect([content(), readdirSync(parent)]).toEqual(['old', ['a.wordwell']]);
});

it.for([
  ["another program's manifest", { 'manifest.json': '{"formatVersion":1}' }],
  ['an unknown kind', { 'manifest.json': '{"formatVersion":1,"kind":"plugin"}' }],
  ["a file of the user's", { 'manifest.json': '{"formatVersion":1,"kind":"words"}', 'notes.md': 'mine' }],
])('never replaces a folder with %s', async ([, files]) => {
  mkdirSync(target);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(target, name), text);
  await expect(createFolder(target, { overwrite: true }, writing('new'))).rejects.toThrow(/will not be replaced/);
  expect(readdirSync(target)).toEqual(Object.keys(files));
});

it("makes a store's files read-only", async () => {
  await createFolder(target, {}, writing('one'));
  expect(statSync(join(target, 'manifest.json')).mode & 0o222).toBe(0);
});
