import { expect } from 'vitest';
import { openModelFile } from '../../src/formats/open-model-file.js';
import { StaticEmbedder } from '../../src/model/text-embedder.js';
import { Store } from '../../src/store/store.js';
import { expectVector } from './expected.js';
import { storeOf } from './rows.js';

export const embedderOf = async (rows) => StaticEmbedder.of(Store.open(await storeOf(rows)));

export async function importFile(path) {
  const file = await openModelFile(path);
  return Store.open(await storeOf(file, { index: false }).finally(() => file.close()));
}

export function vectorOf(embedder, text, pooling) {
  const vector = new Float32Array(embedder.dimensions);
  embedder.embedInto(text, vector, pooling);
  return vector;
}

/** fastText's sentence vectors must match bit for bit, and gensim's, which sums in another order, closely. */
export async function expectSentences({ path, expected }) {
  const embedder = StaticEmbedder.of(await importFile(path));
  const tolerance = expected.source.startsWith('fasttext') ? 0 : 1e-5;
  expect(expected.sentences.length).toBeGreaterThan(0);
  // The second round is answered from the cache.
  for (const { text, vector } of [...expected.sentences, ...expected.sentences]) {
    // gensim gives `</s>` n-grams, which fastText 0.9.2 does not.
    if (expected.format === 'fasttext-headerless' && text.includes('</s>')) continue;
    const values = vector?.map(Math.fround) ?? Array(embedder.dimensions).fill(0);
    expectVector(vectorOf(embedder, text, 'fasttext'), values, tolerance);
  }
}
