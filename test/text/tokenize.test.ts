import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isWord, tokenize } from '../../src/text/tokenize.js';

describe('tokenize', () => {
  it.each([
    ['Hello, world!', 'Hello , world !'],
    ["İstanbul'da IŞIK", "İstanbul ' da IŞIK"],
    ['Ankara’nın', "Ankara ' nın"],
    ["Don't touch John's, Berlin'ten", "Don't touch John ' s , Berlin ' ten"],
    ['3.14 or 1,000. Then 2, 3', '3.14 or 1,000 . Then 2 , 3'],
    ['state-of-the-art new_york', 'state - of - the - art new_york'],
    ['a\u00a0b\u200bc\0d\ufeffe\u3000f\ud800g', 'a b c d e f g'],
    ['hy\u00adphen', 'hyphen'],
    ['我们喜欢北京。OK', '我们 喜欢 北京 。 OK'],
    ['コーヒーを飲む', 'コーヒー を 飲む'],
    ['ฉันรักแมว', 'ฉัน รัก แมว'],
    ['नमस्ते दुनिया', 'नमस्ते दुनिया'],
    ['ok👍🏽👨‍👩‍👧😀', 'ok 👍🏽 👨‍👩‍👧 😀'],
  ])('cuts %j', (text, tokens) => {
    expect(tokenize(text)).toEqual(tokens.split(' '));
  });

  it('tells words from punctuation', () => {
    expect(tokenize('şu 3 , 北京 😀').map(isWord)).toEqual([true, true, false, true, false]);
  });

  const text = fc.string({ unit: fc.constantFrom(..."aİşn't1., \n’北京\u0301\u200d😀\u00ad") });

  it('gives NFD input the tokens of NFC input', () => {
    fc.assert(
      fc.property(text, (a) => void expect(tokenize(a.normalize('NFD'))).toEqual(tokenize(a.normalize('NFC')))),
      { seed: 1 },
    );
  });

  it('gives the same tokens when a text is cut at a space', () => {
    fc.assert(
      fc.property(text, text, (a, b) => void expect(tokenize(`${a} ${b}`)).toEqual([...tokenize(a), ...tokenize(b)])),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('copes with enormous runs', () => {
    expect(tokenize(`a${'\u0301\u0323'.repeat(300_000)}`)).toHaveLength(1);
    expect(tokenize('北京'.repeat(20_000))).toHaveLength(20_000);
  });
});
