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
  const set = scratchFile('analogies.txt', ': royal\nman king woman coffee\nman king woman zzz\n');
  const { stdout } = await wordwell(['eval', models[0], '--on', set]);
  expect(stdout).toMatch(/1 of 2 analogies.*royal +1 of 2 +0\.0%.*coverage +50\.0%/s);
});
