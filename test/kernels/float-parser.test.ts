import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FloatParser } from '../../src/kernels/float-parser.js';

const finite = { noNaN: true, noDefaultInfinity: true };
const spellings = [
  fc.float(finite).map(String),
  fc.tuple(fc.integer({ min: -1e9, max: 1e9 }), fc.nat(22)).map(([x, digits]) => (x / 1.01e8).toFixed(digits)),
  fc.tuple(fc.float({ ...finite, min: -(2 ** 120), max: 2 ** 120 }), fc.nat(20)).map(([x, n]) => x.toExponential(n)),
  fc.stringMatching(/^[+-]?(\d{1,20}\.?\d{0,9}|\.\d{1,30})([eE]-?0?\d)?$/),
  // Halfway between two float32 values, where a small error shows.
  fc
    .tuple(fc.nat(2 ** 23), fc.integer({ min: 13, max: 20 }))
    .map(([n, digits]) => (1 + (n + 0.5) / 2 ** 23).toFixed(digits)),
];

test('gives the float32 nearest to what Number reads', () => {
  const parser = new FloatParser(40, 4096);
  const field = fc.tuple(fc.oneof(...spellings), fc.constantFrom(' ', '\t', '  '));
  const property = fc.property(fc.array(field, { minLength: 40, maxLength: 40 }), (fields) => {
    const line = Buffer.from(fields.flat().join('').trimEnd());
    expect(parser.countFields(line)).toBe(40);
    expect(parser.parse(line)).toBeUndefined();
    expect([...parser.values]).toEqual(fields.map(([text]) => Math.fround(Number(text))));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  'nan',
  '-inf',
  'Infinity',
  '1e39',
  '0x10',
  '1.2.3',
  '-',
  '.',
  '1e',
  '1e+',
  '--1',
  '0,5',
  '0.5x',
  '1_0',
  'ş',
])('refuses %s', (field) => {
  expect(new FloatParser(3, 64).parse(Buffer.from(`0.5 ${field} 1`))).toBe(field);
});
