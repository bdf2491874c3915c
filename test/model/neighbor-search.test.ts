import { afterAll, describe, expect, it } from 'vitest';
import { setThreadCount } from '../../src/kernels/threads.js';
import { expectRanking } from '../support/expected.js';
import { bruteForce, clusteredRows, plainCosine } from '../support/neighbors.js';
import { modelOf, rowsOf } from '../support/rows.js';

setThreadCount(2);
const rows = clusteredRows(10_000, 70, { spread: 1.2 });
const entries = rows.map((row, rank) => [`w${rank}`, row]);
const model = await modelOf(rowsOf(entries));
afterAll(() => model.close());

const pairs = (neighbors) => neighbors.map(({ rank, similarity }) => [rank, similarity]);
const near = (rank, fields) => bruteForce(rows, { terms: [rows[rank]], k: 10, excluded: [rank], ...fields });
const words = (count, step = 1) => Array.from({ length: count }, (_, at) => `w${at * step}`);

describe('a compass', async () => {
  const compass = await modelOf(
    rowsOf(Object.entries({ east: [2, 0], north: [0, 1], northeast: [3, 3], west: [-1, 0], nowhere: [0, 0] })),
  );
  afterAll(() => compass.close());
  const ask = async (query, options) =>
    (await compass.neighbors(query, options)).map(({ word, similarity }) => `${word} ${similarity.toFixed(3)}`);

  it('lists every other word when k is above their number', async () => {
    expect(await ask('East')).toEqual(['northeast 0.707', 'north 0.000', 'nowhere 0.000', 'west -1.000']);
  });

  it('takes a vector, an analogy and filters', async () => {
    expect(await ask({ vector: [-4, 3] }, { k: 2 })).toEqual(['west 0.800', 'north 0.600']);
    expect(await ask({ positive: ['north'], negative: ['east'] }, { k: 1 })).toEqual(['west 0.707']);
    expect(await ask({ positive: ['north'], negative: ['northeast'] }, { k: 1, method: 'multiply' })).toEqual([
      'west 3.414',
    ]);
    expect(await ask('east', { mostFrequent: 2 })).toEqual(['north 0.000']);
    expect(await ask('east', { minSimilarity: 0.5 })).toEqual(['northeast 0.707']);
    expect(await ask('east', { among: ['west', 'east', 'up', 'North', 'west'] })).toEqual([
      'north 0.000',
      'west -1.000',
    ]);
    expect(await ask('east', { among: [] })).toEqual([]);
  });

  it('scores everything 0 against a zero vector, as fastText does', async () => {
    expect(await ask('nowhere', { k: 2 })).toEqual(['east 0.000', 'north 0.000']);
  });

  it.each([
    ['south', {}, /not in test/],
    [{}, {}, /^word: give just one/],
    [{ word: 'east', vector: [1, 0] }, {}, /^word: give just one/],
    [{ vector: [1] }, {}, /^vector: it has 1 values, and the model has 2/],
    [{ vector: [0, 0] }, {}, /^vector: it is all zeros/],
    [{ vector: [1e39, 0] }, {}, /^vector: every value/],
    [{ negative: ['east'] }, { method: 'multiply' }, /^positive: 3CosMul needs/],
    [{ positive: Array(33).fill('east') }, { method: 'multiply' }, /limit of 32/],
    ['east', { k: 0 }, /^k: 0/],
    ['east', { recall: 0.9 }, /^recall: it is for approximate/],
    ['east', { search: 'approximate', recall: 95 }, /^recall: 95/],
  ])('refuses %j with %j', (query, options, message) =>
    expect(compass.neighbors(query, options)).rejects.toThrow(message),
  );
});

describe('an indexed model', () => {
  it('answers alike in this thread, in the pool and in a batch', async () => {
    const batch = await model.neighborsBatch(['w5', 'missing', { vector: rows[6] }]);
    expectRanking(pairs(batch[0]), near(5), 1e-9);
    expect(batch[1]).toBeNull();
    expectRanking(pairs(batch[2]), near(6, { excluded: [] }), 1e-9);
    expect(await model.neighbors('w5')).toEqual(batch[0]);
    expect(await model.neighborSearch.inThread('w5', {})).toEqual(batch[0]);
  });

  it('merges the parts of a search that threads share', async () => {
    const found = await model.neighbors({ positive: ['w1', 'w2'], negative: ['w3'] }, { k: 2000, method: 'multiply' });
    const truth = bruteForce(rows, { terms: rows.slice(1, 4), positives: 2, k: 2000, excluded: [1, 2, 3] });
    expect(found.map(({ rank }) => rank)).toEqual(truth.map(([rank]) => rank));
  });

  it.each([{}, { mostFrequent: 1500 }, { k: 1 }, { k: 100 }, { recall: 0.99 }, { minSimilarity: 0.75 }])(
    'reaches the recall asked for, with true cosines, given %j',
    async ({ recall, ...filters }) => {
      const queries = words(300, 31);
      const exact = await model.neighborsBatch(queries, filters);
      const approximate = await model.neighborsBatch(queries, { ...filters, search: 'approximate', recall });
      const hits = exact.flatMap((list, at) =>
        list.map(({ rank }) => approximate[at].some((one) => one.rank === rank)),
      );
      expect(hits.filter(Boolean).length / hits.length).toBeGreaterThan((recall ?? 0.95) - 0.01);
      for (const { rank, similarity } of approximate[1])
        expect(similarity).toBeCloseTo(plainCosine(rows[31], rows[rank]), 9);
      expect(approximate.flat().every(({ rank }) => rank < (filters.mostFrequent ?? Infinity))).toBe(true);
    },
  );

  it('sends searches to the pool once they have had their share of a turn', async () => {
    const ask = () => model.neighborSearch.atOnce('w5', { mostFrequent: 100 });
    while (ask());
    await new Promise(setImmediate);
    expectRanking(pairs(ask()), near(5, { rankLimit: 100 }), 1e-9);
  });

  it('adds up a thousand words', async () => {
    const units = rows
      .slice(0, 1000)
      .map((row) => [row, Math.hypot(...row)])
      .map(([row, norm]) => row.map((value) => value / norm));
    const sum = units.reduce((all, unit) => all.map((value, at) => value + unit[at]));
    const truth = bruteForce(rows, { terms: [sum], k: 10, excluded: [...units.keys()] });
    expectRanking(pairs(await model.neighbors({ positive: words(1000) })), truth);
  });

  it('lets a single search overtake a batch, and drops a batch that is no longer wanted', async () => {
    const abort = new AbortController();
    const batch = model.neighborsBatch(words(4000), { k: 500, signal: abort.signal });
    const ended = batch.then(
      () => 'finished',
      ({ message }) => message,
    );
    await new Promise((resolve) => setTimeout(resolve, 100));
    expectRanking(pairs(await model.neighborSearch.inThread('w9', {})), near(9), 1e-9);
    abort.abort(new Error('dropped'));
    expect(await ended).toBe('dropped');
  });
});

it('makes a missing index for a second search, and finishes its searches before it closes', async () => {
  const bare = await modelOf(rowsOf(entries.slice(0, 1000)), { index: false });
  expect(bare.store.manifest.index).toBeUndefined();
  const searches = [bare.neighbors('w1'), bare.neighbors('w2')];
  await bare.close();
  expectRanking(pairs(await searches[0]), near(1, { rankLimit: 1000 }), 1e-9);
  expectRanking(pairs(await searches[1]), near(2, { rankLimit: 1000 }), 1e-9);
  await expect(bare.neighbors('w1')).rejects.toMatchObject({ code: 'model_changed' });
});
