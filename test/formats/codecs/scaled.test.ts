import fc from 'fast-check';
import { expect, test } from 'vitest';
import { float16Codec, int8Codec } from '../../../src/formats/codecs/scaled.js';

function roundTrip(codec, values) {
  const into = new Float32Array(values.length);
  codec.decode(Uint8Array.of(0, ...codec.encode(Float32Array.from(values))), 1, into);
  return [...into];
}

test('float16 keeps eleven binary digits, and rounds ties to even', () => {
  const values = [1, -0.5, 0, 1 + 2 ** -10, 1 + 2 ** -11, 1 + 3 * 2 ** -11];
  expect(roundTrip(float16Codec(6), values)).toEqual([1, -0.5, 0, 1 + 2 ** -10, 1, 1 + 2 ** -9]);
});

test.each([
  ['float16', float16Codec(11), 2 ** -10],
  ['int8', int8Codec(11), 1 / 253],
])('%s comes within a step of any finite row', (_, codec, step) => {
  const row = fc.array(fc.float({ noNaN: true, noDefaultInfinity: true }), { minLength: 11, maxLength: 11 });
  const isNear = (values) => {
    const allowed = Math.max(step * Math.max(...values.map(Math.abs)), 2 ** -126);
    return roundTrip(codec, values).every((value, at) => Math.abs(value - values[at]) <= allowed);
  };
  fc.assert(fc.property(row, isNear), { seed: 1, numRuns: 500 });
});
