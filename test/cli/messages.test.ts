import { join } from 'node:path';
import { expect, test } from 'vitest';
import { wordwell } from '../support/cli.js';
import { projectPath, scratchFile, scratchFolder } from '../support/files.js';

test('import says that a store is one already', async () => {
  const args = ['import', projectPath('models/starter.wordwell'), '-o', join(scratchFolder(), 'x.wordwell')];
  expect((await wordwell(args)).stderr).toContain('is a store already');
});

test.for([
  ['collection search notes tea --data-dir here', /no collection "notes" in \S+here\. It has: none/],
  ['import f --ouput x', /unknown option '--ouput'/],
  ['import f', /required option '-o, --output/],
  ['train corpus.txt -o x', /fasttext, word2vec, glove/],
  ['neighbors kedi tr.wordwell', /kedi does not exist\. A model was expected/],
  ['embed starter a.csv', /Pass --column NAME/],
  ['classifier train a.csv -o x.wordwell', /Pass --text-column NAME/],
])('%s names the cause', async ([line, message]) => {
  const cwd = join(scratchFile('a.csv', 'yorum,label\na,b\n'), '..');
  expect(await wordwell(line.split(' '), { cwd })).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});
