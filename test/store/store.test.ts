import { chmodSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { bytesOf } from '../../src/formats/codecs/float32.js';
import { Store } from '../../src/store/store.js';
import { rowsOf, storeOf } from '../support/rows.js';

const ANIMALS = [
  ['cat', [1, 2]],
  ['dog', [3, 4]],
];
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const fingerprintOf = async (rows, options) => Store.open(await storeOf(rows, options)).manifest.fingerprint;

describe('a store', () => {
  it('gives back the first vector and the rank of any word, whatever its bytes', async () => {
    const short = fc.array(fc.constantFrom(0, 1, 97, 255), { maxLength: 7 });
    const long = fc.tuple(fc.constantFrom(478, 480, 5000), short).map(([n, end]) => [...Array(n).fill(97), ...end]);
    const word = fc.oneof({ arbitrary: short, weight: 5 }, long).map((bytes) => Uint8Array.from(bytes));
    await fc.assert(
      fc.asyncProperty(fc.array(word, { minLength: 1, maxLength: 80, size: 'max' }), async (words) => {
        const entries = words.map((bytes, at) => [bytes, [at, 1, -at]]);
        const store = Store.open(await storeOf(rowsOf(entries), { index: false }));
        const distinct = [...new Set(words.map(hex))];
        const vector = new Float32Array(3);
        expect(store.manifest.words).toBe(distinct.length);
        for (const bytes of words) {
          const { rank } = store.vector(bytes, vector);
          expect(vector[0]).toBe(words.map(hex).indexOf(hex(bytes)));
          expect(rank).toBe(distinct.indexOf(hex(bytes)));
          expect(hex(store.vocabulary.word(rank))).toBe(hex(bytes));
        }
        expect(store.vector(Buffer.from('absent'), vector)).toBeUndefined();
        await store.close();
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  it('counts repeats and honours a limit', async () => {
    const rows = rowsOf([...ANIMALS, ['cat', [5, 6]], ['eel', [7, 8]]]);
    expect(Store.open(await storeOf(rows)).manifest.facts.notes[0]).toMatch(/^1 repeated word/);
    const limited = Store.open(await storeOf(rows, { limit: 1 }));
    expect([limited.manifest.words, limited.entry(Buffer.from('dog'))]).toEqual([1, undefined]);
  });

  it('yields its rows again, absent buckets included', async () => {
    const row = (bucket) => bytesOf(Float32Array.of(bucket, 0.5));
    const subwords = { minn: 2, maxn: 3, bucket: 1000, kept: Uint32Array.of(3, 256, 999), row };
    const rows = Store.open(await storeOf(rowsOf(ANIMALS, { subwords, counts: [9, 4] }))).rows();
    expect([...rows.counts]).toEqual([9, 4]);
    expect(hex(rows.wordRow(1))).toBe(hex(bytesOf(Float32Array.of(3, 4))));
    expect([...rows.subwords.kept]).toEqual([3, 256, 999]);
    expect(hex(rows.subwords.row(256))).toBe(hex(row(256)));
  });

  it('has a fingerprint that follows content and settings alone', async () => {
    const base = await fingerprintOf(rowsOf(ANIMALS));
    expect(await fingerprintOf(rowsOf(ANIMALS), { source: 'other.vec' })).toBe(base);
    expect(await fingerprintOf(rowsOf([ANIMALS[0], ['dog', [3, 4.5]]]))).not.toBe(base);
    expect(await fingerprintOf(rowsOf([ANIMALS[0], ['dot', [3, 4]]]))).not.toBe(base);
    expect(await fingerprintOf(rowsOf(ANIMALS, { facts: { format: 'test', language: 'tr' } }))).not.toBe(base);
  });

  it.each([Number.NaN, Number.POSITIVE_INFINITY])('refuses %d and names the word', async (value) => {
    await expect(storeOf(rowsOf([ANIMALS[0], ['dog', [1, value]]]))).rejects.toThrow(/word 2, "dog", holds NaN/);
  });

  it('stays readable, also to a new reader, after its folder is deleted', async () => {
    const folder = await storeOf(rowsOf(ANIMALS));
    const store = Store.open(folder);
    rmSync(folder, { recursive: true });
    const vector = new Float32Array(2);
    Store.attach(store.handle).vectorAt(1, vector);
    expect([...vector]).toEqual([3, 4]);
  });
});

describe('a damaged store', () => {
  const flipByte = (path) => {
    const bytes = readFileSync(path);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(path, bytes);
  };

  it.each([
    ['words.lmdb', (path) => truncateSync(path, statSync(path).size - 1), /words.lmdb has .* of its/],
    ['words.lmdb', flipByte, /words.lmdb fails its checksum/],
    ['vocabulary.bin', rmSync, /vocabulary.bin is missing/],
    ['manifest.json', (path) => writeFileSync(path, '{'), /not JSON/],
    ['manifest.json', (path) => writeFileSync(path, '{"formatVersion":99}'), /Upgrade wordwell/],
  ])('is refused: %s, case %#', async (file, harm, message) => {
    const folder = await storeOf(rowsOf(ANIMALS));
    chmodSync(join(folder, file), 0o644);
    harm(join(folder, file));
    expect(() => Store.open(folder)).toThrow(message);
  });
});

it.skipIf(process.platform === 'win32')('explains a missing temporary folder, and leaves no file open', async () => {
  const folder = await storeOf(rowsOf(ANIMALS));
  vi.stubEnv('TMPDIR', join(folder, 'missing'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const { length } = readdirSync('/dev/fd');
  expect(() => Store.open(folder)).toThrow(/Set TMPDIR/);
  expect(readdirSync('/dev/fd')).toHaveLength(length);
});
