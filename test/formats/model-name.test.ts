import { expect, test } from 'vitest';
import { hasModelEnding, modelName } from '../../src/formats/model-name.js';

test.each([
  ['models/cc.tr.300.bin.gz', 'cc.tr.300'],
  ['glove.6B.50d.txt', 'glove.6B.50d'],
  ['glove.6B.zip', 'glove.6B'],
  ['crawl-300d-2M.VEC.ZIP', 'crawl-300d-2M'],
  ['stores/news.wordwell/', 'news'],
  ['lid.176.ftz', 'lid.176'],
])('%s is named %s', (path, name) => {
  expect(modelName(path)).toBe(name);
  expect(hasModelEnding(path)).toBe(true);
});

test.each(['cc.tr.300', 'README.md', '.bin'])('%s has no ending to drop', (name) => {
  expect(modelName(name)).toBe(name);
  expect(hasModelEnding(name)).toBe(false);
});
