import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TopK } from '../../src/kernels/top-k.js';

it('keeps what sorting would', () => {
  const entries = fc.uniqueArray(fc.tuple(fc.nat(99), fc.nat(9)), { selector: ([id]) => id, size: 'medium' });
  const check = (offers, k, least) => {
    const best = new TopK(k, least);
    for (const [id, score] of offers) best.offer(id, score);
    const sorted = offers.filter(([, score]) => score >= least).sort((a, b) => b[1] - a[1] || a[0] - b[0]);
    expect(best.threshold).toBe(sorted[k - 1]?.[1] ?? least);
    const { ids, scores } = best.finish();
    expect(ids.map((id, at) => [id, scores[at]])).toEqual(sorted.slice(0, k));
  };
  fc.assert(fc.property(entries, fc.integer({ min: 1, max: 30 }), fc.nat(5), check), { seed: 1 });
});
