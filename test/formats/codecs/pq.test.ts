import { expect, test } from 'vitest';
import { createCodec } from '../../../src/formats/codecs/create-codec.js';
import { pqCodec } from '../../../src/formats/codecs/pq.js';

// Each centroid value is its own position, so a decoded row shows where it was read from.
const quantizer = { dimensions: 3, dsub: 2, centroids: Float32Array.from({ length: 3 * 256 }, (_, at) => at) };
const norms = Float32Array.from({ length: 256 }, (_, code) => code / 2);

test.each([
  ['without norms', undefined, 2, [10, 11, 519]],
  ['with norms', norms, 3, [15, 16.5, 778.5]],
])('decodes a row with a narrower last part, %s, also once restored', (_, lengths, rowBytes, expected) => {
  const made = pqCodec(quantizer, lengths);
  const unaligned = Buffer.concat([Buffer.alloc(1), made.parameters]).subarray(1);
  for (const codec of [made, createCodec('pq', 3, unaligned)]) {
    const row = new Float32Array(3);
    codec.decode(Uint8Array.of(99, 5, 7, 3), 1, row);
    expect([codec.rowBytes, [...row]]).toEqual([rowBytes, expected]);
  }
});

test('refuses a codebook of the wrong size', () => {
  expect(() => createCodec('pq', 4, pqCodec(quantizer).parameters)).toThrow('does not fit');
});
