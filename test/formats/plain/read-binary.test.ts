import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fixture } from '../../support/files.js';
import { binaryVectors, readAll, readContent, refusal } from '../../support/model-files.js';

const { words, vectors } = await readAll(fixture('models/tiny.vec'));
const rows = words.map((word, rank) => [word, vectors[rank]]);

describe.each([
  ['with', '\n'],
  ['without', ''],
])('%s a line break after each row', (_, rowEnd) => {
  const read = (entries, options) => readContent(binaryVectors(entries, { rowEnd, ...options }));

  test('reads every word and value', async () => {
    expect(await read(rows)).toMatchObject({ words, vectors, facts: { format: 'word2vec-binary', notes: [] } });
  });

  test('reads small files of any width', async () => {
    const value = fc.integer({ min: -3000, max: 3000 }).map((n) => Math.fround(n / 1000));
    const matrix = fc.integer({ min: 1, max: 6 }).chain((width) => {
      return fc.array(fc.array(value, { minLength: width, maxLength: width }), { minLength: 1, maxLength: 4 });
    });
    const property = fc.asyncProperty(matrix, async (values) => {
      expect((await read(values.map((row, rank) => [`w${rank}`, row]))).vectors).toEqual(values);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('keeps phrases, white space and bytes that are not UTF-8', async () => {
    const odd = ['new york', 'a b', 'los gatos', 'one two three', ' ', 'a\tb', '\u00a0', Buffer.of(0xc3), 'end'];
    const model = await read(odd.map((word, rank) => [word, vectors[rank]]));
    expect(model).toMatchObject({ bytes: odd.map((word) => Buffer.from(word)), vectors: vectors.slice(0, odd.length) });
  });

  test('reports a header that counts one row too many', async () => {
    expect((await read(rows.slice(0, 9), { count: 10 })).facts.notes).toEqual([
      'The header counts 10 rows, but the file holds 9.',
    ]);
  });

  test.each([
    [{ count: 11 }, 'truncated_file', 'after 9 of the 11 rows'],
    [{ count: 8 }, 'malformed_file', 'holds 9 rows, but its header counts 8'],
    [{ dimensions: 9 }, 'malformed_file', 'header counts'],
    [{ dimensions: 11 }, 'truncated_file', 'header counts'],
  ])('refuses a header with %j', async (header, code, message) => {
    await expect(read(rows.slice(0, 9), header)).rejects.toMatchObject(refusal(code, message));
  });

  test('names the row in which the file ends', async () => {
    const cut = binaryVectors(rows.slice(0, 9), { rowEnd }).subarray(0, -2);
    await expect(readContent(cut)).rejects.toMatchObject(refusal('truncated_file', 'inside row 9 of the 9 rows'));
  });
});
