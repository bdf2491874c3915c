import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expectedFor } from '../../support/expected.js';
import { fixture } from '../../support/files.js';
import { readAll, readContent, refusal } from '../../support/model-files.js';

const path = fixture('models/tiny.vec');
const text = readFileSync(path, 'utf8');
const glove = text.slice(text.indexOf('\n') + 1).replaceAll(' \n', '\n');
const clean = await readAll(path);

test("reads gensim's values", () => {
  for (const { word, id, vector } of expectedFor(path).words) {
    expect(clean.words.indexOf(word)).toBe(id);
    expect(clean.vectors[id]).toEqual(vector?.map(Math.fround));
  }
});

describe.each([
  ['word2vec-text', text],
  ['glove-text', glove],
])('%s', (format, content) => {
  test.each([
    ['as written', content],
    ['CRLF', content.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\ufeff${content}`],
    ['blank lines', `\n${content.replaceAll('\n', '\n \n\n')}`],
    ['tabs', content.replaceAll(' ', '\t')],
    ['doubled spaces', content.replaceAll(' ', '  ')],
    ['no last line break', content.trimEnd()],
  ])('reads the same with %s', async (_, variant) => {
    const { words, vectors } = clean;
    expect(await readContent(variant)).toMatchObject({ words, vectors, facts: { format, notes: [] } });
  });
});

test.each([
  ...['. . .', 'at name@example.org', 'route 66', 'a\tb', ' ', '\t', '\u00a0', '\u0085', '\u00a0x', '\u0001'],
  ...['__proto__', '1.5', '-3', 'nan', 'x'.repeat(10_000)],
])('keeps the odd word %#', async (word) => {
  const { words, vectors } = await readContent(`first 0.5 1.5\n${word} 0.25 -2.5\nlast 1 2\n`);
  expect(words).toEqual(['first', word, 'last']);
  expect(vectors[1]).toEqual([0.25, -2.5]);
});

test('takes a number for part of the word when a tab sets the values apart', async () => {
  const { words, facts } = await readContent('2 2\nweb 2.0\t1\t2\nnew york\t3 4\n');
  expect(words).toEqual(['web 2.0', 'new york']);
  expect(facts.notes).toEqual(['Words with a space or tab in them: 2, such as "web 2.0".']);
});

test('keeps words that are not UTF-8 as their bytes', async () => {
  const { bytes } = await readContent(Buffer.from('2 2\n\xfd 1 2\n\xfe 3 4\n', 'latin1'));
  expect(bytes).toEqual([Buffer.of(0xfd), Buffer.of(0xfe)]);
});

test('accepts a last number that only lacks a trailing zero', async () => {
  expect((await readContent('a 0.12345 0.54321 0.625')).vectors[0][2]).toBe(0.625);
});

test('reports a header that counts one row too many', async () => {
  const { words, facts } = await readContent('3 2\na 1 2\nb 3 4\n');
  expect([words, facts.notes]).toEqual([['a', 'b'], ['The header counts 3 rows, but the file holds 2.']]);
});

test.each([
  ['3 2\na 1 2\n\nb 3\nc 5 6\n', 'malformed_file', 'header gives 2 values a word, but line 4 has 1'],
  ['a 0.1 0.2\nb 0.3 0.4 0.5\n', 'malformed_file', 'first row has 2 values a word, but line 2 has 3'],
  ['a 1 2\nb 3 4 5\n', 'malformed_file', 'line 2 has 3'],
  ['2 2\na 0.1 0.2 0.3\nb 0.4 0.5 0.6\n', 'malformed_file', 'line 2 has 3'],
  ['2 3\nçığ 1 2\nşüç 3 4\n', 'malformed_file', 'line 2 has 2'],
  ['2 4\na 1 2 3 4b 5 6 7 8\n', 'malformed_file', 'line 2 has 8'],
  ['a 1 2\nb 3 4 c 5 6\n', 'malformed_file', 'line 2 has 5'],
  ['a 1 2\nb nan 4\n', 'malformed_file', 'line 2 holds "nan"'],
  ['a -inf 2\nb 3 4\n', 'malformed_file', 'line 1 holds "-inf"'],
  ['a 1 2\nb 3 1e39\n', 'malformed_file', 'line 2 holds "1e39"'],
  ['1 2\na 0,5 0,25\n', 'malformed_file', 'decimal point'],
  ['1 2\na 1 2\nb 3 4\n', 'malformed_file', 'holds 2 rows, but its header counts 1'],
  ['1 5000\na 1 2\n', 'malformed_file', '5,000 dimensions'],
  ['0 2\n', 'malformed_file', 'no vectors'],
  ['4 2\na 1 2\nb 3 4\n', 'truncated_file', 'after 2 of the 4 rows'],
  ['999999999999 2\na 1 2\n', 'truncated_file', 'after 1 of the 999,999,999,999 rows'],
  ['3 2\na 1 2\nb 3 4', 'truncated_file', 'after 2 of the 3 rows'],
  ['2 2\na 1 2\nb 3', 'truncated_file', 'middle of line 3'],
  ['a 0.1234 0.5678\nb 0.1234 0.5', 'truncated_file', 'last number of line 2'],
  [`a${' 0.123456'.repeat(25)} 0.12345`, 'truncated_file', 'last number of line 1'],
])('refuses %j', async (content, code, message) => {
  await expect(readContent(content)).rejects.toMatchObject(refusal(code, message));
});

test('refuses a line that never ends', async () => {
  const content = `a 1 2\n${'b'.repeat(5e6)}`;
  await expect(readContent(content)).rejects.toMatchObject(refusal('malformed_file', 'line 2 is longer than'));
});
