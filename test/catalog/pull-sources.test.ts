import { expect, test } from 'vitest';
import { findSource } from '../../src/catalog/pull-sources.js';

const FASTTEXT = 'https://dl.fbaipublicfiles.com/fasttext';
const GLOVE = 'https://huggingface.co/stanfordnlp/glove/resolve/main';

// The addresses are those in fastText's docs/*-vectors.md and language-identification.md, and in GloVe's README.
test.for([
  ['cc.tr.300', `${FASTTEXT}/vectors-crawl/cc.tr.300.bin.gz`],
  ['cc.ceb.300', `${FASTTEXT}/vectors-crawl/cc.ceb.300.bin.gz`],
  ['wiki.tr', `${FASTTEXT}/vectors-wiki/wiki.tr.zip`, 'wiki.tr.bin'],
  ['wiki.vec', `${FASTTEXT}/vectors-wiki/wiki.vec.zip`, 'wiki.vec.bin'],
  ['wiki.zh_classical', `${FASTTEXT}/vectors-wiki/wiki.zh_classical.zip`, 'wiki.zh_classical.bin'],
  ['crawl-300d-2M', `${FASTTEXT}/vectors-english/crawl-300d-2M.vec.zip`],
  ['crawl-300d-2M-subword', `${FASTTEXT}/vectors-english/crawl-300d-2M-subword.zip`, 'crawl-300d-2M-subword.bin'],
  ['wiki-news-300d-1M-subword', `${FASTTEXT}/vectors-english/wiki-news-300d-1M-subword.vec.zip`],
  ['lid.176', `${FASTTEXT}/supervised-models/lid.176.bin`],
  ['glove.6B.50d', `${GLOVE}/glove.6B.zip`, 'glove.6B.50d.txt'],
  ['glove.twitter.27B.25d', `${GLOVE}/glove.twitter.27B.zip`, 'glove.twitter.27B.25d.txt'],
  ['glove.840B.300d', `${GLOVE}/glove.840B.300d.zip`],
  ['glove.2024.wikigiga.50d', 'https://nlp.stanford.edu/data/wordvecs/glove.2024.wikigiga.50d.zip'],
])('%s is at %s', ([name, address, member]) => {
  const source = findSource(name);
  expect([source.url.href, source.member]).toEqual([address, member]);
});

test('a URL is named after its file', () => {
  expect(findSource('https://example.com/a/news.tr.vec.gz?signature=1').name).toBe('news.tr');
});

test.for(['cc.turkish.300', 'cc.tr.300.vec.gz', 'glove.6B.25d', '../wiki.tr', ''])('%j is not a name', (name) => {
  expect(() => findSource(name)).toThrow('is not a published model');
});

test.for(['file:///model.bin', 'ftp://example.com/model.bin', 'http://'])('%s is not a web address', (address) => {
  expect(() => findSource(address)).toThrow('not an http or https URL');
});
