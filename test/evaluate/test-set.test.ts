import { expect, test } from 'vitest';
import { readTestSet } from '../../src/evaluate/test-set.js';
import { scratchFile } from '../support/files.js';
import { refusal } from '../support/model-files.js';

const read = (content, options) => readTestSet(scratchFile('set', content), options);

test.each([
  ['tabs', 'çay\tkahve\t7.5\nkır\tkir\t1\n'],
  ['comments, CRLF and a byte order mark', '\ufeff# A\tB\t1\r\nçay\tkahve\t7.5\r\n\r\nkır\tkir\t1'],
  ['spaces', 'çay  kahve 7.5\nkır kir 1\n'],
  ['a title, a header and semicolons', 'Benzerlik;;\nSözcük 1;Sözcük 2;Puan\nçay;kahve;7,5\n;;\nkır;kir;1\n'],
  ['quotes and commas', 'word1,word2,similarity\n"çay","kahve","7,5"\nkır,kir,1\n'],
  ['named columns', 'id,Score,Word2,Word1\n1,7.5,kahve,çay\n2,1,kir,kır\n'],
  ['JSON Lines', '{"word1":"çay","word2":"kahve","score":7.5}\n{"word1":"kır","word2":"kir","score":1}\n'],
])('reads word pairs with %s', async (_, content) => {
  const items = [
    { first: 'çay', second: 'kahve', score: 7.5 },
    { first: 'kır', second: 'kir', score: 1 },
  ];
  expect(await read(content)).toEqual({ task: 'word-pairs', items });
});

test('takes the score from a named column, and lists the columns until told which', async () => {
  const content = 'word1\tword2\tPOS\tSimLex999\nold\tnew\tA\t1.58\n';
  await expect(read(content)).rejects.toMatchObject(refusal('invalid_data', '"SimLex999".*--score-column'));
  expect((await read(content, { scoreColumn: 'simlex999' })).items[0].score).toBe(1.58);
});

test.each([
  '{"sentence1": "#1 dog, running", "sentence2": "a \\"dog", "score": 4}\n',
  '#1 dog, running\ta "dog\t4\n',
  'sentence1,sentence2,score\n"#1 dog, running","a ""dog",4\n',
])('reads the sentence pair in %j', async (content) => {
  const items = [{ first: '#1 dog, running', second: 'a "dog', score: 4 }];
  expect(await read(content)).toEqual({ task: 'sentence-pairs', items });
});

test.each([
  ': aile\nabla abi anne baba\n\n: çoğul eki\nev evler el eller\n',
  'Test\r\n: aile,,,\r\nabla,abi,anne,baba\r\n,,,\r\n: çoğul eki,,,\r\n"ev","evler","el","eller"\r\n',
])('reads the analogies in %j', async (content) => {
  expect((await read(content)).items).toEqual([
    { section: 'aile', question: ['abla', 'abi', 'anne'], answer: 'baba' },
    { section: 'çoğul eki', question: ['ev', 'evler', 'el'], answer: 'eller' },
  ]);
});

test.each([
  ['a\tb\t1\nc\td\tn/a\n', 'line 2: expected two texts and a numeric score'],
  ['a\tb\tNaN\nc\td\t1\n', 'line 1: expected two texts'],
  [': s\na b c d\na b c\n', 'line 3: an analogy is four words'],
])('refuses %j, which gensim would read in part', async (content, message) => {
  await expect(read(content)).rejects.toMatchObject(refusal('invalid_data', message));
  expect((await read(content, { gensim: true })).items).toHaveLength(1);
});

test.each(['', '# nothing\n', 'just some prose that is no test set\n'])('finds no items in %j', async (content) => {
  await expect(read(content)).rejects.toMatchObject(refusal('invalid_data', 'no test items'));
});
