import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TextSum } from '../../src/model/text-sum.js';

/** A piece `a-b` adds word a and bucket b, and each row is its own number. */
function sumWith(cacheBytes) {
  const fills = [];
  const learner = {
    addPiece(piece) {
      const [word, bucket] = piece.split('-');
      sum.addWord(word);
      sum.addBucket(Number(bucket));
      return 1;
    },
    fillRow(key) {
      fills.push(key);
      sum.row.fill(Number(key));
      return true;
    },
  };
  const sum = new TextSum(4, learner, { cacheBytes, ngrams: { tokens: 0, buckets: 100 } });
  const total = (text) => {
    sum.reset();
    sum.addPart(text);
    sum.finish();
    return sum.sum[0];
  };
  return { total, fills };
}

it('adds the right rows however often its cache fills', () => {
  const { total } = sumWith(16 * 24);
  const pieces = fc.array(fc.tuple(fc.nat(60), fc.nat(60)), { maxLength: 10 });
  const check = (list) => {
    expect(total(list.map((piece) => piece.join('-')).join(' '))).toBe(list.flat().reduce((a, b) => a + b, 0));
  };
  fc.assert(fc.property(pieces, check), { seed: 1, numRuns: 200 });
});

it('keeps the words it met first when its cache fills', () => {
  const { total, fills } = sumWith(16 * 24);
  for (let word = 1; word < 40; word++) total(`1-0 ${word}-0`);
  expect(fills.filter((key) => key === '1')).toHaveLength(1);
});
