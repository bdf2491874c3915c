import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveSettings } from '../../src/train/settings.js';
import { train, trainStore } from '../../src/train/train.js';
import { topicCorpus, topicMargin, vectorsOf } from '../support/corpus.js';
import { scratchFolder } from '../support/files.js';
import { modelOf } from '../support/rows.js';

const corpus = topicCorpus();
const SMALL = { dim: 10, threads: 1, epochs: 3 };
const FASTTEXT = { ...SMALL, sample: 0, bucket: 5000 };

test.each([
  ['fasttext', { ...FASTTEXT, threads: 2 }],
  ['fasttext', { ...FASTTEXT, architecture: 'cbow' }],
  ['word2vec', { ...SMALL, sample: 0.05, architecture: 'skipgram' }],
  ['word2vec', { ...SMALL, sample: 0.05, window: 30 }],
  ['glove', { ...SMALL, epochs: 25, memory: 1e5 }],
])('%s with %j tells topics apart', async (algorithm, options) => {
  expect(topicMargin(vectorsOf(await train(algorithm, corpus, options)))).toBeGreaterThan(0.4);
});

test.each([
  ['fasttext', FASTTEXT],
  ['glove', SMALL],
])('a seed repeats a one-thread run of %s', async (algorithm, options) => {
  const runs = await Promise.all([1, 1, 2].map((seed) => train(algorithm, corpus, { ...options, seed })));
  const [first, again, other] = runs.map(vectorsOf);
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

test('a trained model reports progress, lower-cases its input and composes unknown words', async () => {
  const notes = [];
  const model = await modelOf(
    await train('fasttext', corpus, { ...FASTTEXT, onProgress: ({ note }) => notes.push(note) }),
  );
  expect(notes.at(-1)).toMatch(/^epoch 3 of 3, loss \d\.\d{3}, [\d,]+ words\/s$/);
  expect(model.vector('VIOLIN')).toMatchObject({ source: 'vocabulary', matched: 'violin' });
  expect(model.similarity('violinist', 'harp')).toBeGreaterThan(model.similarity('violinist', 'plum') + 0.4);
  expect(model.vectors(['ж'])[0].source).toBe('none');
  await model.close();
});

test.each(['word2vec', 'glove'])('%s stops when it diverges', async (algorithm) => {
  await expect(train(algorithm, corpus, { ...SMALL, lr: 1000 })).rejects.toMatchObject({
    code: 'training_diverged',
    message: expect.stringMatching(/diverged in epoch \d of 3.*Lower --lr from 1000/),
  });
});

test('settings that cannot fit in memory are refused with the numbers', async () => {
  const huge = { dim: 4096, window: 1000, threads: 1024 };
  await expect(train('word2vec', corpus, huge)).rejects.toThrow(
    /18 words in 4,096 dimensions need [\d.]+ GB of memory/,
  );
});

test('a stopped run leaves nothing behind', async () => {
  const folder = scratchFolder();
  const abort = new AbortController();
  const onProgress = ({ stage }) => stage === 'Training' && abort.abort();
  const options = { ...SMALL, epochs: 1000, onProgress, signal: abort.signal };
  await expect(trainStore('word2vec', corpus, join(folder, 'a.wordwell'), options)).rejects.toThrow(/aborted/);
  expect(readdirSync(folder)).toEqual([]);
});

test("the defaults are the reference tools'", () => {
  const common = { dim: 100, epochs: 5, window: 5, minCount: 5, negatives: 5, lr: 0.05 };
  const fasttext = { architecture: 'skipgram', sample: 1e-4, noisePower: 0.5, minn: 3, maxn: 6, bucket: 2_000_000 };
  expect(resolveSettings('fasttext', {})).toMatchObject({ ...common, ...fasttext });
  expect(resolveSettings('word2vec', {})).toMatchObject({ ...common, architecture: 'cbow', sample: 1e-3, maxn: 0 });
  expect(resolveSettings('word2vec', { architecture: 'skipgram' }).lr).toBe(0.025);
  expect(resolveSettings('glove', {})).toMatchObject({ dim: 50, epochs: 25, window: 15, xMax: 100, alpha: 0.75 });
});

test.each([
  ['fasttext', { dim: 0 }, '--dim must be a whole number from 1 to 4,096, not 0.'],
  ['fasttext', { lr: Number.NaN }, '--lr must be a number'],
  ['fasttext', { minn: 7 }, '--minn (7) cannot exceed --maxn (6).'],
  ['word2vec', { xMax: 10 }, 'word2vec has no setting --x-max.'],
  ['bert', {}, 'must be one of fasttext, word2vec, glove, not bert'],
])('refuses %s with %j', (algorithm, given, message) => {
  expect(() => resolveSettings(algorithm, given)).toThrow(message);
});
