import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openModel } from '../../src/catalog/open-model.js';
import { wordwell } from '../support/cli.js';
import { topicCorpus } from '../support/corpus.js';
import { expectVector } from '../support/expected.js';
import { projectPath, scratchFolder } from '../support/files.js';

test('the reference fastText loads a model trained here, and gives the same vectors', async () => {
  const [store, file] = ['topics.wordwell', 'topics.bin'].map((name) => join(scratchFolder(), name));
  const settings = '--dim 10 --sample 0 --bucket 5000'.split(' ');
  expect(await wordwell(['train', 'fasttext', topicCorpus(), '-o', store, ...settings])).toMatchObject({ status: 0 });
  expect(await wordwell(['export', store, '-o', file])).toMatchObject({ status: 0 });

  const words = ['violin', 'zinc', 'violinist', 'çinkosilver'];
  const args = [projectPath('test/system/read-export.py'), 'fasttext', file];
  const input = JSON.stringify({ words, texts: [] });
  const { vectors } = JSON.parse(
    execFileSync(process.env.WORDWELL_PYTHON ?? 'python3', args, { input, stdio: 'pipe' }),
  );
  const model = await openModel(store);
  for (const [at, word] of words.entries()) expectVector(vectors[at], [...model.vector(word).vector], 1e-5);
  await model.close();
});
