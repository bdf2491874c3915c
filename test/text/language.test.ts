import { expect, it } from 'vitest';
import { languageCode, languageOfName, languageOfWords } from '../../src/text/language.js';

it('reads the language from published names only', () => {
  expect(['cc.tr.300', 'wiki.en', 'glove.6B.50d'].map(languageOfName)).toEqual(['tr', 'en', undefined]);
});

it('tells the language from frequent words', () => {
  const of = (text) => languageOfWords(text.split(' '));
  expect(of('the of and with bir')).toBe('en');
  expect(of('ve bir bu ile the')).toBe('tr');
  expect(of('ışık dağ kedi')).toBe('tr');
  expect(of('der die das und')).toBeUndefined();
});

it('tidies a code and refuses a name', () => {
  expect(['TR', 'tr_tr'].map(languageCode)).toEqual(['tr', 'tr-TR']);
  expect(() => languageCode('turkish')).toThrow(/such as tr/);
});
