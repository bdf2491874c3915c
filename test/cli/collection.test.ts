import { expect, test } from 'vitest';
import { wordwell } from '../support/cli.js';
import { fixture, scratchFile, scratchFolder } from '../support/files.js';

const TINY = fixture('models/tiny.bin');

test("adds a spreadsheet's rows, remembers the model, and searches with a filter", async () => {
  const where = ['--data-dir', scratchFolder(), '--json'];
  const file = scratchFile(
    'notes.csv',
    '\ufeffDrinks\r\nID;Text;year\r\na;green tea;2024\r\n;;\r\nb;black tea;2020\r\n',
  );
  const added = await wordwell(['collection', 'add', 'notes', file, '--model', TINY, ...where]);
  expect(added.json()).toEqual({ added: 2, replaced: 0, documents: 2 });
  const found = await wordwell(['collection', 'search', 'notes', 'tea', '--filter', '{"year":{"$lt":2024}}', ...where]);
  expect(found.json().results).toMatchObject([{ id: 'b', text: 'black tea', metadata: { year: '2020' } }]);
});

test('names the line of a bad row, and makes no collection', async () => {
  const where = ['--data-dir', scratchFolder(), '--json'];
  const file = scratchFile('notes.jsonl', '{"id":"a","text":"tea"}\n{"id":"a","text":"cake"}\n');
  const added = await wordwell(['collection', 'add', 'notes', file, '--model', TINY, ...where]);
  expect(added).toMatchObject({ status: 1, stderr: expect.stringMatching(/line 2.*also on line 1/) });
  expect((await wordwell(['collection', 'list', ...where])).json()).toEqual({ collections: [] });
});

test('only reembed switches to another model of the same name', async () => {
  const run = (...args) => wordwell(['collection', ...args, '--data-dir', folder, '--json']);
  const [folder, file] = [scratchFolder(), scratchFile('notes.txt', 'green tea')];
  const namesake = fixture('models/tiny.vec');
  await run('add', 'notes', file, '--model', TINY);
  const before = (await run('list')).json();
  for (const [command, argument] of [
    ['search', 'tea'],
    ['add', file],
  ]) {
    const refused = await run(command, 'notes', argument, '--model', namesake);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('collection reembed') });
  }
  expect((await run('list')).json()).toEqual(before);
  const after = (await run('reembed', 'notes', '--model', namesake)).json();
  expect(after.fingerprint).not.toBe(before.collections[0].fingerprint);
});

test('keeps its language, deletes documents and drops a collection', async () => {
  const [folder, file] = [scratchFolder(), scratchFile('notes.csv', 'id,text\na,tea\nb,cake\n')];
  const run = (...args) => wordwell(['collection', ...args, '--data-dir', folder, '--json']);
  await run('add', 'notes', file, '--model', TINY, '--language', 'tr');
  expect((await run('add', 'notes', file, '--language', 'en')).stderr).toMatch(/language tr, not en.*reembed/);
  expect((await run('search', 'notes', 'tea', '--filter', '{"year":1}')).stderr).toContain('no document has the key');
  const deleted = await run('delete', 'notes', 'a', 'z');
  expect([deleted.json(), deleted.stderr]).toEqual([{ deleted: 1, documents: 1 }, 'There was no document "z".\n']);
  await run('drop', 'notes');
  expect((await run('list')).json()).toEqual({ collections: [] });
});
