import { join } from 'node:path';
import { expect, test } from 'vitest';
import { wordwell } from '../support/cli.js';
import { topicText } from '../support/corpus.js';
import { scratchFolder } from '../support/files.js';

test('trains from standard input, records its settings, and does not replace a store unasked', async () => {
  const store = join(scratchFolder(), 'topics.wordwell');
  const command = [
    'train',
    'glove',
    '-',
    '-o',
    store,
    ...'--dim 6 --x-max 10 --memory 1MB --language tr --json'.split(' '),
  ];
  expect((await wordwell(command, { input: topicText() })).json()).toMatchObject({
    name: 'topics',
    words: 18,
    dimensions: 6,
    language: 'tr',
    settings: { algorithm: 'glove', tokenizer: 'wordwell', xMax: 10, epoch: 25 },
  });
  expect(await wordwell(command)).toMatchObject({ status: 1, stderr: expect.stringContaining('already exists') });
});
