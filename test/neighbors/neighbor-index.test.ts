import { closeSync, openSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/kernels/random.js';
import { learnCodebook } from '../../src/neighbors/codebook.js';
import { encodeRows } from '../../src/neighbors/encode.js';
import { gatherIndex } from '../../src/neighbors/gather.js';
import { geometryOf } from '../../src/neighbors/layout.js';
import { NeighborIndex } from '../../src/neighbors/neighbor-index.js';
import { expectRanking } from '../support/expected.js';
import { scratchFile } from '../support/files.js';
import { bruteForce, clusteredRows } from '../support/neighbors.js';

function indexOf(rows) {
  const reads = { count: 0 };
  const read = (rank, into) => {
    reads.count++;
    into.set(rows[rank]);
  };
  const source = { dimensions: rows[0].length, rows: rows.length, read };
  const [spill, fd] = ['spill', 'index'].map((name) => openSync(scratchFile(name, ''), 'r+'));
  const codebook = learnCodebook(source);
  const clusters = new Uint16Array(rows.length);
  encodeRows(source, { codebook, first: 0, end: rows.length, spill, nearClusters: clusters });
  const index = new NeighborIndex(
    source,
    gatherIndex(geometryOf(source.dimensions), codebook, clusters, spill, fd),
    fd,
  );
  for (const file of [spill, fd]) closeSync(file);
  reads.count = 0;
  return { index, reads };
}

const searchOf = (rows, fields) => ({ k: 10, excluded: [], rankLimit: rows.length, least: -Infinity, ...fields });
const pairs = ({ ids, scores }) => ids.map((id, at) => [id, scores[at]]);

function expectExact(rows, searches, { index } = indexOf(rows)) {
  for (const [at, ranking] of index.search(searches).entries()) {
    expectRanking(pairs(ranking), bruteForce(rows, searches[at]), 1e-8);
  }
}

/** Spoils some rows in the ways that break a careless bound. */
function withOddities(rows, seed) {
  const random = seededRandom(seed);
  const other = () => rows[Math.floor(random() * rows.length)];
  const oddities = [
    (row) => row.map(() => 0),
    () => other(),
    () => other().map((value) => value * (1 + 1e-4 * random())),
    () => other().map((value) => -value),
    (row) => row.map((value) => value * 1e30),
    (row) => row.map((value) => value * 1e-30),
    (row) => row.map(() => 0).fill(1, Math.floor(random() * row.length)),
    (row) => row.map(() => 0).with(Math.floor(random() * row.length), -3),
    (row) => row.map(Math.sign),
  ];
  return rows.map((row) => oddities[Math.floor(random() * 30)]?.(row) ?? row);
}

describe('exact search', () => {
  it('equals a scan of every row', () => {
    const model = fc.record({
      count: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 200, max: 600 })),
      dimensions: fc.constantFrom(1, 2, 3, 10, 17, 50, 64, 65, 127, 130, 301, 333),
      seed: fc.nat(),
      offset: fc.constantFrom(0, 0, 5),
      decay: fc.constantFrom(0, 0.5, 2),
      spread: fc.constantFrom(0.02, 0.7),
    });
    const query = fc.record({
      picks: fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
      k: fc.constantFrom(1, 3, 10, 50, 1000),
      multiplies: fc.constantFrom(false, false, true),
      rankLimit: fc.option(fc.integer({ min: 1, max: 600 }), { freq: 2 }),
      least: fc.constantFrom(-Infinity, -Infinity, -0.31, 0.53),
    });
    const check = ({ count, dimensions, ...shape }, queries) => {
      const all = withOddities(clusteredRows(count + 10, dimensions, shape), shape.seed);
      const rows = all.slice(0, count);
      const searches = queries.map(({ picks, k, multiplies, rankLimit, least }) => {
        const ranks = picks.slice(0, multiplies ? 3 : 1).map((pick) => pick % all.length);
        const positives = multiplies ? Math.ceil(ranks.length / 2) : undefined;
        const terms = ranks.map((rank) => all[rank]);
        return { terms, positives, k, excluded: ranks, rankLimit: Math.min(rankLimit ?? count, count), least };
      });
      const { index } = indexOf(rows);
      for (const [at, ranking] of index.search(searches).entries()) {
        const truth = bruteForce(rows, searches[at]);
        const scores = new Map(bruteForce(rows, { ...searches[at], k: count }));
        expect(new Set(ranking.ids).size).toBe(truth.length);
        const gaps = truth.flatMap(([, score], place) =>
          [ranking.scores[place], scores.get(ranking.ids[place])].map(
            (found) => Math.abs(found - score) / (1 + Math.abs(score)),
          ),
        );
        expect(Math.max(0, ...gaps)).toBeLessThan(1e-9);
      }
    };
    const numRuns = Number(process.env.WORDWELL_TEST_RUNS ?? 30);
    fc.assert(fc.property(model, fc.array(query, { minLength: 4, maxLength: 8 }), check), { seed: 1, numRuns });
  });

  it('handles the widest rows', () => {
    const rows = clusteredRows(80, 4096, { decay: 0 });
    expectExact(rows, [searchOf(rows, { terms: [rows[7]] })]);
  });

  it('gives a tie to the more frequent word', () => {
    const rows = Array.from({ length: 500 }, () => Float32Array.of(1, 2, 3));
    const [{ ids }] = indexOf(rows).index.search([searchOf(rows, { terms: [rows[0]], k: 3, excluded: [1] })]);
    expect(ids).toEqual([0, 2, 3]);
  });
});

describe('on a larger model', () => {
  const rows = clusteredRows(12_000, 72);
  const built = indexOf(rows);
  const searches = rows.slice(0, 40).map((row, rank) => searchOf(rows, { terms: [row], excluded: [rank] }));

  it('stays exact over several passes, and reads few true rows', () => {
    expectExact(rows, searches.slice(0, 3), built);
    built.reads.count = 0;
    const together = built.index.search(searches);
    expect(built.reads.count / searches.length).toBeLessThan(rows.length / 50);
    expect(together).toEqual(searches.flatMap((search) => built.index.search([search])));
  });

  it('finds every neighbour in some part of a pass', () => {
    const wide = { ...searches[0], k: 1000 };
    const found = new Set([0, 1, 2].flatMap((index) => built.index.search([wide], { index, of: 3 })[0].ids));
    expect(bruteForce(rows, wide).filter(([rank]) => !found.has(rank))).toEqual([]);
  });

  it('gives up at its budget, and is none the worse for it', () => {
    expect(built.index.searchWithin(searches[0], 50)).toBeUndefined();
    expectRanking(pairs(built.index.searchWithin(searches[0], 1e6)), bruteForce(rows, searches[0]), 1e-8);
  });
});
