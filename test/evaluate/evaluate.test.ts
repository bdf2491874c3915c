import { afterAll, describe, expect, test } from 'vitest';
import { openModel } from '../../src/catalog/open-model.js';
import { evaluate } from '../../src/evaluate/evaluate.js';
import { setThreadCount } from '../../src/kernels/threads.js';
import { expectedFor } from '../support/expected.js';
import { fixture, scratchFile } from '../support/files.js';
import { refusal } from '../support/model-files.js';
import { modelOf, rowsOf } from '../support/rows.js';

const bin = await openModel(fixture('models/tiny.bin'));
const vec = await openModel(fixture('models/tiny.vec'));
const angles = { kır: 0, kir: 80, ova: 10, pas: 50, toz: 85, Irmak: 120, ırmak: 121, dere: 125, Dere: 124 };
const atAngle = ([word, degrees]) => [word, [Math.cos, Math.sin].map((part) => part((degrees * Math.PI) / 180))];
const turkish = await modelOf(
  rowsOf(Object.entries(angles).map(atAngle), { facts: { format: 'test', language: 'tr' } }),
);
afterAll(() => Promise.all([bin, vec, turkish].map((model) => model.close())));

const run = (models, lines, options) => evaluate(models, scratchFile('set', lines.join('\n')), options);

describe('word pairs', () => {
  const pairs = ['king queen 9', 'cat dog 8', 'tea bank 1', 'rain horse 2', 'kingdom king 8.5'];

  test('keep ı and i apart, which gensim does not', async () => {
    const lines = ['KIR ova 4', 'KİR toz 5', 'kir pas 3', 'kır toz 1'];
    expect((await run([turkish], lines)).results[0]).toMatchObject({ spearman: 1, coverage: 1 });
    // gensim knows no KİR and takes kir for kır. Scores rank 3, 2, 1, 4 and similarities 4, 3, 1.5, 1.5.
    const byGensim = await run([turkish], [...lines, 'kir toz 5'], { gensim: true });
    expect(byGensim.scored).toBe(4);
    expect(byGensim.results[0].spearman).toBeCloseTo(0.5 / Math.sqrt(5 * 4.5), 12);
  });

  test('use subwords unless told not to', async () => {
    expect(await run([bin], pairs)).toMatchObject({ task: 'word-pairs', items: 5, scored: 5 });
    expect((await run([bin], pairs, { subwords: false })).scored).toBe(4);
  });

  test('are scored on what all models cover', async () => {
    const { scored, results } = await run([bin, vec], pairs);
    const [alone] = (await run([bin], pairs.slice(0, 4))).results;
    expect([scored, results.map(({ coverage }) => coverage)]).toEqual([4, [1, 0.8]]);
    expect(results[0]).toEqual(alone);
    expect(results[1].pearson).toBeCloseTo(alone.pearson, 3);
  });

  test('are refused, with the numbers, when hardly any are covered', async () => {
    await expect(run([turkish], pairs)).rejects.toMatchObject(refusal('invalid_data', 'Of 5 items.*test covers 0'));
  });
});

describe('analogies', () => {
  test.each([1, 3])("are right when the answer is fastText's, unknown words too, on %i threads", async (threads) => {
    setThreadCount(threads);
    const { analogies } = expectedFor(fixture('models/tiny.bin'));
    const lines = (place) => analogies.map(({ a, b, c, results }) => `${b} ${a} ${c} ${results[place][0]}`);
    const set = [': best', ...lines(0), ': third', ...lines(2), ': none', 'man king woman zzz'];
    const [result] = (await run([bin], set)).results;
    expect(result).toMatchObject({ accuracy: 0.5, correct: 4, coverage: 8 / 9 });
    expect(result.sections).toEqual([
      { name: 'best', items: 4, scored: 4, correct: 4, accuracy: 1 },
      { name: 'third', items: 4, scored: 4, correct: 0, accuracy: 0 },
      { name: 'none', items: 1, scored: 0, correct: 0, accuracy: null },
    ]);
  });

  test("pass over case variants of the question's words, and accept those of the answer", async () => {
    // The search is for Irmak itself. The nearest are ırmak, Dere and dere.
    const accuracy = async (options) => (await run([turkish], ['ova ova Irmak dere'], options)).results[0].accuracy;
    expect([await accuracy({}), await accuracy({ caseSensitive: true })]).toEqual([1, 0]);
  });

  test('can be stopped', async () => {
    const stopped = run([bin], ['man king woman queen'], { signal: AbortSignal.abort() });
    await expect(stopped).rejects.toThrow('aborted');
  });

  test('are answered from the most frequent words only', async () => {
    const { scored, results } = await run([turkish], ['ova ova dere toz', 'ova ova dere ırmak'], { restrict: 5 });
    expect([scored, results[0].accuracy]).toEqual([1, 1]);
  });
});

test('sentence pairs are scored by text vectors, without those that have none', async () => {
  const lines = [
    'king queen\tqueen king\t5',
    'king queen\tprince crown\t4',
    'king queen\tcoffee tea\t0',
    'zz yy\tking queen\t3',
  ];
  for (const pooling of ['default', 'fasttext']) {
    const evaluation = await run([vec], lines, { pooling });
    expect(evaluation).toMatchObject({ task: 'sentence-pairs', results: [{ spearman: 1, coverage: 0.75 }] });
  }
  await expect(run([vec], lines, { gensim: true })).rejects.toMatchObject(refusal('invalid_request', 'does not apply'));
});
