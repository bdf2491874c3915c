import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Vocabulary } from '../../src/formats/vocabulary.js';
import { allocate } from '../../src/kernels/wasm.js';
import { listNgrams } from '../../src/subwords/ngrams.js';
import { InputRows } from '../../src/train/input-rows.js';
import { floatsOf } from '../support/corpus.js';

test('shared rows learn exactly what a row for every word and bucket would', () => {
  const words = fc.uniqueArray(fc.string({ unit: fc.constantFrom('a', 'b', 'ş'), minLength: 1 }), { minLength: 1 });
  const steps = fc.array(fc.tuple(fc.nat(), fc.integer({ min: -9, max: 9 })), { minLength: 5 });
  fc.assert(
    fc.property(words, steps, fc.constantFrom(7, 1000), (words, steps, bucket) => {
      const ngrams = { minn: 2, maxn: 4, bucket };
      const plan = new InputRows(Vocabulary.from(words), ngrams, { ownRows: true });
      const { views } = allocate(plan.layout(1));
      plan.writeTerms(views, 1);
      const weights = new Float32Array(views.terms.buffer, views.terms.byteOffset);
      const termsOf = (word) =>
        Array.from({ length: views.termStarts[word + 1] - views.termStarts[word] }, (_, at) => {
          const term = 2 * (views.termStarts[word] + at);
          return { row: (views.terms[term] - views.input.byteOffset) / 4, weight: weights[term + 1] };
        });
      const plain = new Float32Array(bucket + words.length);
      const bucketsOf = (word) => listNgrams(Buffer.from(word), ngrams).map((ngram) => ngram.bucket);
      const plainRows = words.map((word, rank) => [bucket + rank, ...bucketsOf(word)]);

      for (const [choice, step] of steps) {
        for (const { row } of termsOf(choice % words.length)) views.input[row] += step;
        for (const row of plainRows[choice % words.length]) plain[row] += step;
      }

      for (const [word, rows] of plainRows.entries()) {
        const mean = termsOf(word).reduce((sum, { row, weight }) => sum + weight * views.input[row], 0);
        expect(mean).toBeCloseTo(rows.reduce((sum, row) => sum + plain[row], 0) / rows.length, 3);
      }
      const { kept, row } = plan.subwords(views.input, 1, 1);
      expect([...kept]).toEqual([...new Set(words.flatMap(bucketsOf))].sort((a, b) => a - b));
      for (const used of kept) expect(floatsOf(row(used))[0]).toBe(plain[used]);
    }),
    { seed: 1, numRuns: 60 },
  );
});
