import { expect, it } from 'vitest';
import { hashBytes, listNgrams } from '../../src/subwords/ngrams.js';

const ngramsOf = (word, minn, maxn) =>
  listNgrams(Buffer.from(word), { minn, maxn, bucket: 2_000_000 }).map(({ ngram }) => ngram);

// From fastText 0.9.2.
it.each([
  ['<a>', 2359087600],
  ['</s>', 3617362777],
  ['<ş>', 776239667],
  ['😀', 604031496],
])('hashes %s as fastText does', (text, hash) => {
  expect(hashBytes(Buffer.from(text))).toBe(hash);
});

it('cuts by code point, by start and then by length, without lone brackets', () => {
  expect(ngramsOf('ış', 1, 3)).toEqual(['<ı', '<ış', 'ı', 'ış', 'ış>', 'ş', 'ş>']);
  expect(listNgrams(Buffer.from('ş'), { minn: 3, maxn: 3, bucket: 1000 })).toEqual([{ ngram: '<ş>', bucket: 667 }]);
});

it('gives the empty word one n-gram and the end of a sentence none', () => {
  expect([ngramsOf('', 2, 3), ngramsOf('</s>', 2, 3)]).toEqual([['<>'], []]);
});
