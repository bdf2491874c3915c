import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { openModel } from '../../src/catalog/open-model.js';
import { bytesOf } from '../../src/formats/codecs/float32.js';
import { seededRandom } from '../../src/kernels/random.js';
import { cosine } from '../../src/model/cosine.js';
import { estimateShrink, shrinkModel } from '../../src/shrink/shrink.js';
import { fixture, scratchFile, scratchFolder } from '../support/files.js';
import { modelOf, rowsOf } from '../support/rows.js';

const [WORDS, BUCKETS, DIMENSIONS] = [3000, 4000, 32];
const random = seededRandom(5);
const vector = () => Float32Array.from({ length: DIMENSIONS }, (_, at) => (random() - 0.5) / (1 + at / 4));
const wordAt = (rank) =>
  [...(1000 + 7 * rank).toString(26)].map((d) => String.fromCharCode(97 + Number.parseInt(d, 26))).join('');
const TEXTS = Array.from(
  { length: 40 },
  (_, at) => `${wordAt(70 * at)}, ${wordAt(at)}'s ${wordAt(2999 - at).toUpperCase()} ışık${at}.`,
);

const buckets = Array.from({ length: BUCKETS }, vector);
const subwords = { minn: 3, maxn: 4, bucket: BUCKETS, sparse: false, row: (bucket) => bytesOf(buckets[bucket]) };
const entries = Array.from({ length: WORDS }, (_, rank) => [wordAt(rank), vector()]);
const parent = await modelOf(rowsOf(entries, { subwords }));
afterAll(() => parent.close());

const corpus = () => scratchFile('corpus.txt', TEXTS.join('\n'));
const bytesOnDisk = (folder) => readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

async function shrunk(options, from = parent) {
  const target = join(scratchFolder(), 'small.wordwell');
  const { fidelity, words } = await shrinkModel(from, target, options);
  const child = await openModel(target);
  onTestFinished(() => child.close());
  return { child, fidelity, words, target };
}

test("keeps a corpus's vectors, neighbours and text vectors bit for bit", async () => {
  const { child, fidelity, words } = await shrunk({ corpus: corpus(), generalWords: 50 });
  const lists = async (model, word) => (await model.neighbors(word)).map((n) => [n.word, n.similarity]);
  for (const word of TEXTS.flatMap((text) => text.split(' '))) {
    expect(child.vector(word)).toEqual(parent.vector(word));
    expect(await lists(child, word)).toEqual(await lists(parent, word));
  }
  for (const pooling of ['default', 'fasttext']) {
    expect(await child.embed(TEXTS, { pooling })).toEqual(await parent.embed(TEXTS, { pooling }));
  }
  expect(words).toBeLessThan(0.75 * WORDS);
  expect(fidelity).toMatchObject({ lossless: true, corpus: { identical: 1, neighborOverlap: 1 } });
  expect(fidelity.unseen.identical).toBeLessThan(1);
});

test('meets each size, loses less with more room, and reports what it loses', async () => {
  const means = [];
  for (const maxSize of [260_000, 400_000, 700_000]) {
    const { child, fidelity, target } = await shrunk({ maxSize });
    expect(bytesOnDisk(target)).toBeLessThanOrEqual(maxSize);
    const cosines = Array.from({ length: WORDS }, (_, rank) => {
      const [{ vector }] = child.vectors([wordAt(rank)]);
      return vector ? cosine(vector, parent.vector(wordAt(rank)).vector) : 0;
    });
    means.push(cosines.reduce((sum, value) => sum + value) / WORDS);
    expect(fidelity.vocabulary.wordCosine.mean).toBeCloseTo(means.at(-1), 1);
  }
  expect(means).toEqual(means.toSorted());
  expect(means[2]).toBeGreaterThan(0.999);
});

test("within a size, a corpus's words stay exact while others are rounded", async () => {
  const { child, fidelity, target } = await shrunk({ corpus: corpus(), maxSize: 600_000 });
  expect(bytesOnDisk(target)).toBeLessThanOrEqual(600_000);
  for (const word of TEXTS.flatMap((text) => text.split(' '))) expect(child.vector(word)).toEqual(parent.vector(word));
  expect(fidelity.vocabulary.identical).toBeLessThan(1);
});

test('shrinks a shrunk model again', async () => {
  const { child } = await shrunk({ maxSize: 700_000 });
  const { child: grandchild } = await shrunk({ corpus: corpus(), generalWords: 10 }, child);
  expect(await grandchild.embed(TEXTS)).toEqual(await child.embed(TEXTS));
});

test('a dry run tells the size to within a tenth', async () => {
  const options = { corpus: corpus(), generalWords: 50 };
  const [estimate, { target, words }] = [await estimateShrink(parent, options), await shrunk(options)];
  expect(estimate.words).toBe(words);
  expect(Math.abs(estimate.bytes / bytesOnDisk(target) - 1)).toBeLessThan(0.1);
});

test.for([
  ['no goal', () => ({}), '--corpus, --max-size'],
  ['an empty corpus', () => ({ corpus: scratchFile('empty.txt', '\r\n\r\n') }), '0 words'],
  ['a foreign corpus', () => ({ corpus: scratchFile('greek.txt', 'ένα δύο τρία') }), "knows 0 of the corpus's 3 words"],
  ['too small a size', () => ({ maxSize: 1000 }), /No model fits in 1 kB. The smallest.* takes \d+ kB/],
])('refuses %s, and writes nothing', async ([, options, message]) => {
  const folder = scratchFolder();
  await expect(shrinkModel(parent, join(folder, 'x.wordwell'), options())).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([]);
});

test('leaves the parent and an existing output alone', async () => {
  const { folder } = parent.store.handle;
  await expect(shrinkModel(parent, folder, { maxSize: 4e5, overwrite: true })).rejects.toThrow('the model itself');
  const { target } = await shrunk({ maxSize: 4e5 });
  await expect(shrinkModel(parent, target, { maxSize: 3e5 })).rejects.toMatchObject({ code: 'already_exists' });
  expect(existsSync(join(target, 'manifest.json'))).toBe(true);
});

test('refuses a classifier', async () => {
  const classifier = await openModel(fixture('models/tiny-softmax.bin'));
  await expect(estimateShrink(classifier, { maxSize: 1e6 })).rejects.toMatchObject({ code: 'unsupported' });
  await classifier.close();
});
