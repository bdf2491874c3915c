import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openModel } from '../../../src/catalog/open-model.js';
import { exportModel } from '../../../src/formats/export/export-model.js';
import { expectVector, modelsWithAnswers } from '../../support/expected.js';
import { fixture, scratchFile, scratchFolder } from '../../support/files.js';
import { readAll, refusal } from '../../support/model-files.js';
import { rowsOf } from '../../support/rows.js';

const exported = (rows, name, options) => exportModel(rows, join(scratchFolder(), name), options);

async function storedRows(path) {
  const model = await openModel(path);
  onTestFinished(() => model.close());
  return model.store.rows();
}

describe.each(modelsWithAnswers())('$name', ({ path, expected }) => {
  test('keeps the reference vectors, bit for bit, in every plain format', async () => {
    const rows = await storedRows(path);
    const formats = { 'a.vec': 'word2vec-text', 'a.w2v': 'word2vec-binary', 'a.txt.gz': 'glove-text' };
    for (const [name, format] of Object.entries(formats)) {
      const { words, vectors, facts } = await readAll((await exported(rows, name)).file);
      expect([facts.format, words.length]).toEqual([format, expected.info.nwords]);
      for (const { word, id, vector } of expected.words.filter(({ id }) => id >= 0)) {
        expect([words[id], vectors[id]]).toEqual([word, vector.map(Math.fround)]);
      }
    }
  });

  test('loses nothing as a fastText file', async () => {
    const { file, losses } = await exported(await storedRows(path), 'a.bin');
    const [before, after] = [await readAll(path), await readAll(file)];
    expect(losses).toEqual([]);
    expect(after.words).toEqual(before.words);
    expect(after.buckets).toEqual(before.buckets);
    expect(after.supervised).toEqual(before.supervised);
    expectVector(after.vectors.flat(), before.vectors.flat(), 1e-6);
    if (before.counts) expect(after.counts).toEqual(before.counts);
  });
});

test('a classifier comes back as the very bytes that fastText wrote', async () => {
  for (const path of ['tiny-ova.bin', 'tiny-quantized.ftz'].map((name) => fixture(`models/${name}`))) {
    const { file } = await exported(await storedRows(path), 'a.bin');
    expect(readFileSync(file).equals(readFileSync(path))).toBe(true);
  }
});

test('says what a plain format leaves out', async () => {
  const { losses } = await exported(await storedRows(fixture('models/tiny-ova.bin')), 'a.vec');
  expect(losses).toEqual([expect.stringContaining('n-grams are left out'), expect.stringContaining('5 labels')]);
});

test('keeps known words right when n-gram rows were pruned, and says what becomes of unknown ones', async () => {
  const path = fixture('models/tiny.bin');
  const rows = await storedRows(path);
  const kept = Uint32Array.from({ length: 300 }, (_, at) => 3 * at);
  const { file, losses } = await exported({ ...rows, subwords: { ...rows.subwords, kept } }, 'a.bin');
  expectVector((await readAll(file)).vectors.flat(), (await readAll(path)).vectors.flat(), 1e-6);
  expect(losses).toEqual([expect.stringContaining('700 pruned n-gram rows are written as zeros')]);
});

test('respells words that would break the file, and leaves one out rather than merge two', async () => {
  const words = ['new york', 'a b', 'a_b', Buffer.of(0x61, 0xff), 'line\nbreak', 'nul\0'];
  const rows = rowsOf(words.map((word, rank) => [word, [rank, 0.5]]));
  const { file, losses } = await exported(rows, 'a.vec');
  expect(readFileSync(file, 'utf8')).toBe(
    '5 2\nnew_york 0.0 0.5\na_b 2.0 0.5\na\\xff 3.0 0.5\nline_break 4.0 0.5\nnul\0 5.0 0.5\n',
  );
  expect(losses).toEqual([
    expect.stringMatching(/respelled: 3, such as "new york" as "new_york"/),
    expect.stringMatching(/left out.*: 1, such as "a b"/),
  ]);
  const { bytes } = await readAll((await exported(rows, 'a.bin')).file);
  expect(bytes).toEqual([...words.slice(0, -1), 'nul_'].map((word) => Buffer.from(word)));
});

describe('the output', () => {
  const rows = rowsOf([['a', [1, 2]]]);

  test('is replaced only when asked, and never if it is a folder', async () => {
    const path = scratchFile('a.vec', 'mine');
    await expect(exportModel(rows, path)).rejects.toMatchObject(refusal('already_exists', '--force'));
    expect(readFileSync(path, 'utf8')).toBe('mine');
    await exportModel(rows, path, { overwrite: true });
    expect(readFileSync(path, 'utf8')).toBe('1 2\na 1.0 2.0\n');
    const intoFolder = exportModel(rows, dirname(path), { format: 'vec', overwrite: true });
    await expect(intoFolder).rejects.toMatchObject(refusal('already_exists', 'plain file'));
  });

  test('is left as it was when the job stops', async () => {
    const path = scratchFile('a.vec', 'mine');
    const abort = new AbortController();
    const options = { overwrite: true, signal: abort.signal, onProgress: () => abort.abort() };
    await expect(exportModel(rows, path, options)).rejects.toThrow('aborted');
    expect([readdirSync(dirname(path)), readFileSync(path, 'utf8')]).toEqual([['a.vec'], 'mine']);
  });

  test('needs a format when its name suggests none', async () => {
    await expect(exported(rows, 'vectors')).rejects.toMatchObject(refusal('invalid_request', '--format'));
  });
});
