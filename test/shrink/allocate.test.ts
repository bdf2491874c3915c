import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allocateBytes, DROPPED } from '../../src/shrink/allocate.js';
import { RowNeeds } from '../../src/shrink/needs.js';

const [BYTES, ERRORS] = [
  [40, 20, 5],
  [0, 0.01, 0.3],
];

test('no other choice of that size or less loses less', () => {
  const worths = fc.array(fc.integer({ min: 1, max: 100 }), { minLength: 1, maxLength: 5 });
  const property = fc.property(worths, fc.integer({ min: 1, max: 200 }), (worth, room) => {
    const needs = new RowNeeds(worth.length);
    for (const [row, value] of worth.entries()) needs.add(row, 0, value, value);
    const [choice] = allocateBytes([{ needs, exactTier: 1, bytes: BYTES, errors: ERRORS, extraBytes: () => 0 }], room);
    const size = (members) => members.reduce((sum, member) => sum + (BYTES[member] ?? 0), 0);
    const loss = (members) => members.reduce((sum, member, row) => sum + worth[row] * (ERRORS[member] ?? 1), 0);
    const every = worth.reduce((all) => all.flatMap((some) => [0, 1, 2, DROPPED].map((one) => [...some, one])), [[]]);
    const least = Math.min(...every.filter((members) => size(members) <= choice.bytes).map(loss));
    expect(size([...choice.members])).toBeLessThanOrEqual(room);
    expect(loss([...choice.members])).toBeCloseTo(least, 6);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
