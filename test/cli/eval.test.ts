import { expect, test } from 'vitest';
import { wordwell } from '../support/cli.js';
import { fixture, scratchFile } from '../support/files.js';

const models = ['tiny.bin', 'tiny.vec'].map((name) => fixture(`models/${name}`));

test('prints a result for each model as JSON, by path where names are the same', async () => {
  const set = scratchFile('pairs.tsv', 'king\tqueen\t9\ntea\tbank\t1\nkingdom\tking\t8\n');
  const { results } = (await wordwell(['eval', ...models, '--on', set, '--json'])).json();
  expect(results).toMatchObject([
    { model: models[0], spearman: 1, coverage: 1 },
    { model: models[1], spearman: 1, coverage: 2 / 3 },
  ]);
});

test('prints analogies by section', async () => {
  // king - man + woman points at queen, and away from tea.
  const model = scratchFile('m.txt', 'man 1 0 0\nwoman 0 1 0\nking 1 0 1\ntea 1 -1 0\nqueen 0 1 1\n');
  const set = scratchFile(
    'analogies.txt',
    ': royal\nman king woman queen\nman king woman zzz\n: wrong\nman king woman tea\n',
  );
  const { stdout } = await wordwell(['eval', model, '--on', set]);
  expect(stdout).toMatch(/2 of 3 analogies.*royal +1 of 2 +100\.0%.*wrong +\S.* 0\.0%.*coverage +66\.7%/s);
});
