import { describe, expect, it } from 'vitest';
import { bytesOf } from '../../src/formats/codecs/float32.js';
import { modelOf, rowsOf } from '../support/rows.js';

const WORDS = ['ışık', 'İstanbul', 'paris', 'café', '__proto__'].map((word, at) => [word, [at + 1, 1]]);
// One bucket, so every unknown word is composed to this row.
const subwords = (row) => ({ minn: 3, maxn: 3, bucket: 1, row: () => bytesOf(Float32Array.from(row)) });
const turkish = { format: 'test', language: 'tr' };
const how = (model, word, options) => {
  const [{ source, matched }] = model.vectors([word], options);
  return [source, matched];
};

describe('matching a word', () => {
  it('tries NFC, then lower and title case, where there are no n-grams', async () => {
    const model = await modelOf(rowsOf(WORDS, { facts: turkish }));
    expect(how(model, '__proto__')).toEqual(['vocabulary', undefined]);
    expect(how(model, 'cafe\u0301')).toEqual(['vocabulary', 'café']);
    expect(how(model, 'IŞIK')).toEqual(['vocabulary', 'ışık']);
    expect(how(model, 'istanbul')).toEqual(['vocabulary', 'İstanbul']);
    expect(how(model, 'PARIS')).toEqual(['none', undefined]);
    expect(how(model, 'IŞIK', { verbatim: true })).toEqual(['none', undefined]);
    expect(() => model.vector('zebra')).toThrow(/"zebra" is not in test/);
  });

  it('composes another case from n-grams unless asked to ignore it', async () => {
    const model = await modelOf(rowsOf(WORDS, { subwords: subwords([0, 2]) }));
    expect(how(model, 'Paris')).toEqual(['subwords', undefined]);
    expect(how(model, 'Paris', { ignoreCase: true })).toEqual(['vocabulary', 'paris']);
    expect(how(model, 'the\u0301')).toEqual(['subwords', 'thé']);
    expect(how(model, 'cafe\u0301', { verbatim: true })).toEqual(['subwords', undefined]);
  });

  it('lower-cases for a model trained on lower-cased text', async () => {
    const model = await modelOf(rowsOf(WORDS, { subwords: subwords([0, 2]), facts: { ...turkish, lowercase: true } }));
    expect(how(model, 'IŞIK')).toEqual(['vocabulary', 'ışık']);
    expect(how(model, 'IŞIKLI')).toEqual(['subwords', 'ışıklı']);
  });

  it('calls a composed vector of zeros a miss', async () => {
    expect(how(await modelOf(rowsOf(WORDS, { subwords: subwords([0, 0]) })), 'zebra')).toEqual(['none', undefined]);
  });

  it('keeps words that are not UTF-8 apart', async () => {
    const words = [Buffer.from('a\xfe', 'latin1'), Buffer.from('a\xff', 'latin1')];
    const model = await modelOf(rowsOf(words.map((word, at) => [word, [at, 1]])));
    expect(model.vectors(words).map(({ word, vector }) => `${word} ${vector}`)).toEqual(['a\\xfe 0,1', 'a\\xff 1,1']);
  });
});

it('gives cosines, and 0 for a zero vector', async () => {
  const model = await modelOf(rowsOf(Object.entries({ a: [3, 4], b: [4, 3], zero: [0, 0] })));
  expect([model.similarity('a', 'b'), model.similarity('a', 'zero')]).toEqual([24 / 25, 0]);
});

it('shares an unknown word out among its n-grams', async () => {
  const model = await modelOf(rowsOf(WORDS, { subwords: subwords([0, 2]) }));
  expect(model.subwords('su').subwords).toEqual([
    { ngram: '<su', bucket: 0, contribution: 0.5 },
    { ngram: 'su>', bucket: 0, contribution: 0.5 },
  ]);
});
