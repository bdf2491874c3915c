import fc from 'fast-check';
import { expect, it } from 'vitest';
import { floatsText, MAX_PRINTED_BYTES } from '../../src/kernels/float-printer.js';

function expectRoundTrip(values) {
  const text = floatsText(values, ',');
  expect(Float32Array.from(JSON.parse(`[${text}]`))).toEqual(values);
  expect(Math.max(...text.split(',').map((number) => number.length + 1))).toBeLessThanOrEqual(MAX_PRINTED_BYTES);
}

it('prints short decimals as they were written', () => {
  const values = Float32Array.of(0.418, -0.24968, 1, 0, -0, 0.1, 12.5, 0.000001, 1e-7, 3.4028235e38);
  expect(floatsText(values, ' ')).toBe('0.418 -0.24968 1.0 0.0 -0.0 0.1 1.25e+01 0.000001 1.0e-07 3.4028235e+38');
});

it('prints JSON that parses back to the same bits', () => {
  const vector = fc.float32Array({ noNaN: true, noDefaultInfinity: true, minLength: 1, maxLength: 300, size: 'max' });
  fc.assert(fc.property(vector, expectRoundTrip), { seed: 1, numRuns: 200 });
});

it('is right on both sides of every power of two and of ten', () => {
  const twos = Array.from({ length: 276 }, (_, at) => 2 ** (at - 148));
  const tens = Array.from({ length: 83 }, (_, at) => 10 ** (at - 44));
  const bits = new Uint32Array(Float32Array.from([...twos, ...tens]).buffer);
  for (const step of [-1, 0, 1]) expectRoundTrip(new Float32Array(bits.map((value) => value + step).buffer));
});
