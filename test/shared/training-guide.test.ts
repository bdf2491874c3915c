import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { wordwell } from '../support/cli.js';
import { shared } from '../support/files.js';
import { runPage } from '../support/manual.js';

test('the training guide runs on the Turkish corpus, and what it says of the methods holds', async () => {
  const cwd = await runPage('docs/training.md', (folder) => {
    const parts = readdirSync(shared('datasets/corpus')).map((name) => readFileSync(shared(`datasets/corpus/${name}`)));
    writeFileSync(join(folder, 'tr.txt'), Buffer.concat(parts.map((part) => gunzipSync(part))));
    copyFileSync(
      shared('datasets/word-similarity/anlamver-relatedness.tr.tsv'),
      join(folder, 'anlamver-relatedness.tsv'),
    );
  });
  const ask = (...args) => wordwell([...args, '--json'], { cwd });
  const models = ['fasttext.wordwell', 'word2vec.wordwell', 'glove.wordwell'];
  const { scored, results } = (await ask('eval', ...models, '--on', 'anlamver-relatedness.tsv')).json();
  expect([scored, results[0].coverage]).toEqual([233, 1]);
  expect(results[0].spearman).toBeGreaterThan(results[2].spearman);
  for (const model of ['fasttext.wordwell', 'learned.wordwell']) {
    expect((await ask('vector', model, 'anlaşamayanların')).stdout).toContain('"subwords"');
  }
  expect((await ask('vector', 'word2vec.wordwell', 'tohumculuk')).stdout).toContain('"none"');
});
