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
