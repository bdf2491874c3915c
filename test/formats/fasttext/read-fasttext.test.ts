import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { listNgrams } from '../../../src/subwords/ngrams.js';
import { expectVector, modelsWithAnswers } from '../../support/expected.js';
import { fixture } from '../../support/files.js';
import { readAll, readContent, refusal } from '../../support/model-files.js';

const tiny = readFileSync(fixture('models/tiny.bin'));
const classifier = readFileSync(fixture('models/tiny-ova.bin'));

function withInt32(bytes, at, value) {
  const copy = Buffer.from(bytes);
  copy.writeInt32LE(value, at);
  return copy;
}

const mean = (rows) => rows[0].map((_, at) => rows.reduce((sum, row) => sum + row[at], 0) / rows.length);

describe.each(modelsWithAnswers().filter(({ expected }) => expected.format === 'fasttext'))(
  '$name',
  ({ path, expected }) => {
    test('has the sizes and settings that fastText stored', async () => {
      const { words, supervised, facts } = await readAll(path);
      const { nwords, nlabels, ntokens, args } = expected.info;
      expect([words.length, supervised?.labels.length ?? 0, facts.tokens]).toEqual([nwords, nlabels, ntokens]);
      const names = { loss: ['hs', 'ns', 'softmax', 'ova'][args.loss - 1], model: nlabels ? 'supervised' : 'skipgram' };
      expect(facts.settings).toEqual({ ...args, ...names });
    });

    test("yields rows that give fastText's vectors", async () => {
      const { words, vectors, buckets, subwords, supervised } = await readAll(path);
      for (const { word, id, vector } of expected.words) {
        expect(words.indexOf(word)).toBe(id);
        const ngrams = subwords ? listNgrams(Buffer.from(word), subwords) : [];
        const ngramRows = ngrams.map(({ bucket }) => buckets.get(bucket));
        const rows = [vectors[id], ...ngramRows].filter(Boolean);
        if (id >= 0 && !supervised) expect(vectors[id]).toEqual(vector.map(Math.fround));
        else expectVector(rows.length > 0 ? mean(rows) : vector.map(() => 0), vector);
      }
    });
  },
);

test('a quantised model keeps its codes', async () => {
  const { codec } = await readAll(fixture('models/tiny-pruned.ftz'));
  expect(codec).toMatchObject({ encoding: 'pq', rowBytes: 4 });
});

test('a version 11 classifier has no character n-grams, whatever it stores', async () => {
  expect((await readContent(classifier)).subwords.maxn).toBe(4);
  expect((await readContent(withInt32(classifier, 4, 11))).subwords.maxn).toBe(0);
});

test('reads a file from before there was a signature', async () => {
  const current = await readContent(tiny);
  const outputFlag = tiny.length - current.words.length * 40 - 17;
  const inputFlag = outputFlag - (current.words.length + 1000) * 40 - 17;
  const spans = [[8, 84], [92, inputFlag], [inputFlag + 1, outputFlag], [outputFlag + 1]];
  const old = await readContent(Buffer.concat(spans.map((span) => tiny.subarray(...span))));
  expect(old.facts.format).toBe('fasttext-headerless');
  expect(old.words).toEqual(current.words);
  expect(old.vectors.slice(1)).toEqual(current.vectors.slice(1));
});

test.each([
  [40, 'header'],
  [500, 'dictionary'],
  [30_000, 'input matrix'],
  [tiny.length - 1, 'output matrix'],
])('says where a file cut at byte %i ends', async (length, part) => {
  await expect(readContent(tiny.subarray(0, length))).rejects.toMatchObject(refusal('truncated_file', `its ${part}`));
});

test.each([
  ['a newer version', withInt32(tiny, 4, 13), 'unknown_format', 'version 13'],
  ['too many dimensions', withInt32(tiny, 8, 5000), 'malformed_file', 'dim is 5,000 but must be from 1 to 4,096'],
  ['a dim unlike the matrix', withInt32(tiny, 8, 11), 'malformed_file', 'columns is 10 but must be 11'],
  ['a bucket count unlike the matrix', withInt32(tiny, 40, 999), 'malformed_file', 'number of rows'],
  ['two billion words', withInt32(withInt32(tiny, 64, 2e9), 68, 2e9), 'truncated_file', 'dictionary'],
  ['bytes after the end', Buffer.concat([tiny, tiny]), 'malformed_file', 'model ends at byte'],
  ['NaN among the output rows', withInt32(classifier, classifier.length - 4, -1), 'malformed_file', 'NaN'],
])('refuses %s', async (_, bytes, code, message) => {
  await expect(readContent(bytes)).rejects.toMatchObject(refusal(code, message));
});
