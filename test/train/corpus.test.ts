import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokenize } from '../../src/text/tokenize.js';
import { encodeCorpus } from '../../src/train/corpus.js';
import { SpillFile } from '../../src/train/spill-file.js';
import { LINE_BREAK, TokenCounter } from '../../src/train/token-counter.js';
import { wordsOf } from '../support/corpus.js';
import { scratchFile } from '../support/files.js';

/** The corpus, with its ids turned back into text. */
const read = (content, options = {}, name = 'corpus.txt') =>
  SpillFile.during(async (file) => {
    const corpus = await encodeCorpus([scratchFile(name, content)], file, { minCount: 1, ...options });
    const ids = new Int32Array(file.size / 4);
    file.read(0, ids);
    const words = wordsOf(corpus);
    const text = Array.from(ids, (id) => (id === LINE_BREAK ? '|' : words[id])).join(' ');
    return { words, counts: [...corpus.counts], facts: corpus.facts, text };
  });

test('ranks words by count, and drops rare ones from the text', async () => {
  const { words, counts, facts, text } = await read('b a x\ny\n\nA b, a\n', { minCount: 2 });
  expect({ words, counts, text }).toEqual({ words: ['a', 'b'], counts: [3, 2], text: 'b a | a b a |' });
  expect(facts).toMatchObject({ tokens: 8, lowercase: true });
  expect((await read('c b b a a a', { maxWords: 2 })).text).toBe('b b a a a |');
});

test('lower-cases by the language, given or recognised', async () => {
  expect((await read('IŞIK İzmir', { language: 'TR' })).text).toBe('ışık izmir |');
  expect((await read('IRON Ice', { language: 'en' })).text).toBe('iron ice |');
  const guessed = await read('Irmak ve bir bu ile daha');
  expect([guessed.facts.language, guessed.words[0]]).toEqual(['tr', 'ırmak']);
});

test('keeps case, or everything, on request', async () => {
  expect((await read('New_York, NY', { keepCase: true })).text).toBe('New_York , NY |');
  expect(await read('New-York,\tN\u00a0Y', { pretokenized: true })).toMatchObject({
    text: 'New-York, N\u00a0Y |',
    facts: { lowercase: false },
  });
});

test.each([
  ['corpus.txt.gz', gzipSync('çay su\nsu buz\n')],
  ['windows.txt', '\ufeffçay su\r\n\r\nsu buz'],
  ['utf16.txt', Buffer.from('\ufeffçay su\r\nsu buz', 'utf16le')],
  ['records.jsonl', '{"id":1,"text":"çay su"}\n{"id":2,"text":"su buz"}\n'],
  ['table.csv', 'id,text\n1,çay su\n2,su buz\n'],
])('reads %s as the same text', async (name, content) => {
  expect((await read(content, {}, name)).text).toBe('çay su | su buz |');
});

test('counts every word of one enormous line, and leaves out a blob', async () => {
  const { words, counts, facts } = await read(`${'alpha beta '.repeat(150_000)}${'x'.repeat(5000)}`);
  expect({ words, counts }).toEqual({ words: ['alpha', 'beta'], counts: [150_000, 150_000] });
  expect(facts.notes).toEqual(['Tokens of over 1,000 bytes were left out: 1.']);
});

test.each([
  ['', 1, /There are no words in .*corpus.txt/],
  [' \n\n', 1, /There are no words/],
  ['a b a', 5, /minimum count of 5: of 3 tokens, the most frequent has a count of 2/],
  ['a\nb\na\n', 1, /running text, not a word list/],
])('refuses %j at a minimum count of %i', async (content, minCount, message) => {
  await expect(read(content, { minCount })).rejects.toThrow(message);
});

test('remembered pieces give the tokens that the tokenizer gives', () => {
  const piece = fc.oneof(fc.constantFrom("don't", 'a,b', '3.14', '\u200b', ' ', '\t'), fc.string({ unit: 'binary' }));
  const line = fc.array(piece).map((pieces) => pieces.join(' ').replaceAll('\n', ' '));
  const counter = new TokenCounter(false);
  fc.assert(
    fc.property(line, (text) => {
      const ids = [...counter.encode([text])].slice(0, -1);
      expect(ids.map((id) => counter.tokens.word(id).toString())).toEqual(tokenize(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});
