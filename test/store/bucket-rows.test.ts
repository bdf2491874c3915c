import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bytesOf } from '../../src/formats/codecs/float32.js';
import { Store } from '../../src/store/store.js';
import { listNgrams } from '../../src/subwords/ngrams.js';
import { rowsOf, storeOf } from '../support/rows.js';

const valuesOf = (bucket) => Float32Array.of(bucket, 1, -2 * bucket);

it.each([
  ['every bucket', {}],
  ['pruned buckets', { kept: Uint32Array.of(0, 3, 4, 9, 19) }],
  ['buckets of zeros', { kept: Uint32Array.of(1, 2, 17), sparse: true }],
  ['no bucket', { kept: new Uint32Array(0) }],
])('composes the mean of the n-gram rows, with %s', async (_, fields) => {
  const subwords = { minn: 1, maxn: 4, bucket: 20, row: (bucket) => bytesOf(valuesOf(bucket)), ...fields };
  const store = Store.open(await storeOf(rowsOf([['cat', [1, 2, 3]]], { subwords })));
  expect(Object.keys(store.manifest.files)).toContain('buckets.bin');
  const check = (text) => {
    const [word, vector] = [Buffer.from(text), new Float32Array(3)];
    const buckets = listNgrams(word, subwords).map(({ bucket }) => bucket);
    const rows = buckets.filter((bucket) => fields.kept?.includes(bucket) ?? true).map(valuesOf);
    const count = Math.max(1, fields.sparse ? buckets.length : rows.length);
    expect(store.compose(word, vector)).toBe(rows.length > 0);
    for (const [at, value] of vector.entries()) {
      expect(value).toBeCloseTo(rows.reduce((sum, row) => sum + row[at], 0) / count, 4);
    }
  };
  fc.assert(fc.property(fc.string({ unit: 'grapheme', maxLength: 30 }), check), { seed: 1, numRuns: 50 });

  await store.close();
  expect(() => store.compose(Buffer.from('dog'), new Float32Array(3))).toThrow('closed');
  expect(() => store.buckets.read(3, new Float32Array(3))).toThrow('closed');
});
