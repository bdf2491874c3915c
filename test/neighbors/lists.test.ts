import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { setThreadCount } from '../../src/kernels/threads.js';
import { getsLists } from '../../src/store/index-file.js';
import { bruteForce, clusteredRows, plainCosine } from '../support/neighbors.js';
import { modelOf, rowsOf } from '../support/rows.js';

const listedModel = (rows) => modelOf(rowsOf(rows.map((row, rank) => [`w${rank}`, row])), { neighborLists: true });
const indexBytes = (model) => readFileSync(join(model.store.handle.folder, 'neighbors.index'));
const approximate = { search: 'approximate' };

describe('a model with neighbour lists', async () => {
  setThreadCount(2);
  const all = clusteredRows(8200, 70, { spread: 1.2 });
  const [rows, strangers] = [all.slice(0, 8000), all.slice(8000)];
  const model = await listedModel(rows);
  afterAll(() => model.close());
  const words = Array.from({ length: 200 }, (_, at) => `w${37 * at}`);

  async function recallOf(queries, options) {
    const truths = await model.neighborsBatch(queries, { ...options, recall: undefined });
    const found = await model.neighborsBatch(queries, { ...options, ...approximate });
    const hits = found.flatMap((list, at) => list.filter(({ rank }) => truths[at].some((one) => one.rank === rank)));
    return hits.length / truths.flat().length;
  }

  it('lists nearly all the true neighbours, and so answers without a scan', async () => {
    const { recalls, costs } = model.store.manifest.index.curves.words;
    expect(recalls[2]).toBeGreaterThan(0.98);
    expect(costs[0]).toBeLessThan(model.store.manifest.index.curves.clusters.costs[0]);
    const found = await model.neighbors('w5', { ...approximate, k: 3 });
    expect(found.map(({ rank }) => rank)).toEqual(
      bruteForce(rows, { terms: [rows[5]], k: 3, excluded: [5] }).map(([rank]) => rank),
    );
    for (const { rank, similarity } of found) expect(similarity).toBeCloseTo(plainCosine(rows[5], rows[rank]), 6);
  });

  it.each([
    ['words', words, {}],
    ['the nearest word', words, { k: 1 }],
    ['more than a list holds', words, { k: 50 }],
    ['frequent words', words, { mostFrequent: 1000 }],
    ['words above a floor', words, { minSimilarity: 0.75 }],
    ['vectors', strangers.map((vector) => ({ vector })), {}],
  ])('reaches the recall asked for with %s', async (_, queries, options) => {
    expect(await recallOf(queries, options)).toBeGreaterThan(0.93);
    expect(await recallOf(queries, { ...options, recall: 0.99 })).toBeGreaterThan(0.975);
  });

  it('is the same from any number of threads', async () => {
    setThreadCount(1);
    const again = await listedModel(rows);
    expect(indexBytes(again).equals(indexBytes(model))).toBe(true);
    await again.close();
  });
});

it('gives k distinct neighbours where rows repeat, are zeros or stand alone', async () => {
  const kinds = [
    [1, 0, 0],
    [0, 0, 0],
    [1, 0.01, 0],
  ];
  const rows = Array.from({ length: 3000 }, (_, rank) => Float32Array.from(rank === 7 ? [-1, 5, 2] : kinds[rank % 3]));
  const model = await listedModel(rows);
  for (const rank of [0, 1, 2, 7]) {
    const found = await model.neighbors(`w${rank}`, approximate);
    const truth = bruteForce(rows, { terms: [rows[rank]], k: 10, excluded: [rank] });
    expect(new Set(found.map((one) => one.rank).filter((other) => other !== rank)).size).toBe(10);
    expect(found[9].similarity).toBeCloseTo(truth[9][1], 1);
  }
  await model.close();
});

it('makes lists unasked only where they pay, and refuses those that cannot fit', () => {
  const gets = (words, asked) => getsLists({ words, dimensions: 300, subwords: {} }, asked);
  expect(getsLists({ words: 250_000, dimensions: 300 })).toBe(false);
  expect([gets(20_000), gets(250_000), gets(2e6)]).toEqual([false, true, false]);
  expect([gets(250_000, false), gets(2e6, true)]).toEqual([false, true]);
  expect(() => gets(1e7, true)).toThrow(/neighbour lists would take .* Import it without them/);
});
