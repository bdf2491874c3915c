import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bytesOf } from '../../src/formats/codecs/float32.js';
import { Vocabulary } from '../../src/formats/vocabulary.js';
import { seededRandom } from '../../src/kernels/random.js';
import { cosine, dot } from '../../src/model/cosine.js';
import { embeddingAt } from '../../src/model/embedder.js';
import { StaticEmbedder } from '../../src/model/text-embedder.js';
import { tokenSources } from '../../src/model/text-weighted.js';
import { Store } from '../../src/store/store.js';
import { tokenize } from '../../src/text/tokenize.js';
import { expectVector, modelsWithAnswers } from '../support/expected.js';
import { fixture } from '../support/files.js';
import { rowsOf, storeOf } from '../support/rows.js';
import { embedderOf, expectSentences, importFile, vectorOf } from '../support/texts.js';

const AXES = [
  ['the', [1, 0, 0]],
  ['Işık', [0, 2, 0]],
  ['İstanbul', [0, 0, 3]],
];

/** Enough words for directions to be measured. The first few values vary most. */
function randomRows(words, dimensions, extra) {
  const random = seededRandom(7);
  const vector = () => Array.from({ length: dimensions }, (_, at) => (random() - 0.4) * (at < 3 ? 5 : 1));
  const entries = Array.from({ length: words }, (_, rank) => [`w${rank}`, vector()]);
  return rowsOf(entries, extra);
}

const axes = await embedderOf(rowsOf(AXES, { counts: [989e6, 10e6, 1e6], facts: { format: 'test', language: 'tr' } }));
const tiny = await importFile(fixture('models/tiny.bin'));

describe('default pooling', () => {
  it('weighs centred unit vectors by a / (a + p)', () => {
    // The mean is (1, 1, 1) / 4, so each centred vector is like (3, -1, -1). The weights are 1/990, 1/11 and 1/2.
    const weights = [1 / 990, 1 / 11, 1 / 2];
    const sum = weights.map((weight) => 4 * weight - (1 / 990 + 1 / 11 + 1 / 2));
    const expected = sum.map((value) => value / Math.hypot(...sum));
    expectVector(vectorOf(axes, 'the Işık İstanbul'), expected, 1e-4);
  });

  it('ignores case, punctuation, normal form and words it cannot know', () => {
    const expected = vectorOf(axes, 'Işık İstanbul');
    for (const text of ["IŞIK, İSTANBUL'da!", 'ışık\nistanbul 😀', 'Işık İstanbul’da'.normalize('NFD')]) {
      expect(vectorOf(axes, text)).toEqual(expected);
    }
  });

  it('tells numbers apart that the model lacks', async () => {
    const embedder = await embedderOf(randomRows(10, 64));
    expect(cosine(vectorOf(embedder, 'w1 2024'), vectorOf(embedder, 'w1 1999'))).toBeLessThan(0.5);
  });

  it('gives zeros for a text with nothing usable, and says so', async () => {
    expect(await axes.embed(['', '?! yok', 'the'])).toMatchObject({ empty: [0, 1], tokens: Uint32Array.of(0, 3, 1) });
    expect([...vectorOf(axes, '?! yok')]).toEqual([0, 0, 0]);
  });

  it('damps the directions in which all words vary', async () => {
    const embedder = await embedderOf(randomRows(500, 30, { counts: Array(500).fill(1e6) }));
    const vectors = Array.from({ length: 500 }, (_, rank) => vectorOf(embedder, `w${rank}`).subarray(0, 3));
    // Three values of thirty hold three quarters of the raw vectors' energy.
    expect(vectors.reduce((sum, vector) => sum + dot(vector, vector), 0) / 500).toBeLessThan(0.1);
  });

  it('keeps the bits that users have stored', async () => {
    const texts = ["IŞIK İstanbul'da, 3.14 kedi anlaşamayanların", 'The king and 東京の猫', 'w1 W20, w300 1999'];
    const hash = createHash('sha256');
    for (const embedder of [StaticEmbedder.of(tiny), await embedderOf(randomRows(500, 30))]) {
      hash.update(bytesOf((await embedder.embed(texts)).vectors));
    }
    expect(hash.digest('hex').slice(0, 16)).toMatchInlineSnapshot(`"d8dc5c3156314a12"`);
  });

  it('gives a text the same unit vector alone and in any batch', async () => {
    const embedder = StaticEmbedder.of(tiny);
    const property = fc.asyncProperty(fc.array(fc.string({ unit: 'binary' })), fc.lorem(), async (others, text) => {
      const vector = embeddingAt(await embedder.embed([...others, text]), others.length);
      expect(vector).toEqual(vectorOf(embedder, text));
      expect([0, 1]).toContain(Number(dot(vector, vector).toFixed(5)));
    });
    await fc.assert(property, { seed: 1 });
  });

  it('gives the same bits from a store cut down to the sources of a text', async () => {
    const text = 'The KING, kedi anlaşamayanların';
    const sources = tokenize(text).map((token) => tokenSources(tiny, token));
    const words = sources.flatMap((source) => source.words);
    const entries = words.map((word) => tiny.entry(word));
    const whole = tiny.rows();
    const kept = Uint32Array.from(new Set(sources.flatMap((source) => source.buckets))).sort();
    const rows = {
      ...whole,
      vocabulary: Vocabulary.from(words),
      counts: entries.map((entry) => entry.count),
      wordRow: (rank) => whole.wordRow(entries[rank].rank),
      subwords: { ...whole.subwords, kept },
    };
    const part = Store.open(
      await storeOf(rows, { inherit: { tokens: tiny.manifest.tokens, text: tiny.manifest.text } }),
    );
    expect(vectorOf(StaticEmbedder.of(part), text)).toEqual(vectorOf(StaticEmbedder.of(tiny), text));
  });

  it('gives the same bits when the cache overflows in the middle of a text', async () => {
    const embedder = await embedderOf(randomRows(2, 4096));
    const numbers = Array.from({ length: 9000 }, (_, number) => number);
    const first = vectorOf(embedder, numbers.join(' '));
    expect(vectorOf(embedder, numbers.join(' '))).toEqual(first);
    expect(vectorOf(embedder, numbers.join(' ; '))).toEqual(first);
  });
});

describe('fastText pooling', () => {
  it.each(modelsWithAnswers())('gives the reference vectors of $name', expectSentences);

  it('refuses an endless word', async () => {
    const embedding = StaticEmbedder.of(tiny).embed(['a'.repeat(9000)], { pooling: 'fasttext' });
    await expect(embedding).rejects.toMatchObject({ code: 'limit_exceeded' });
  });
});

describe.each([
  ['tiny.bin', 'default'],
  ['tiny.bin', 'fasttext'],
  ['tiny-softmax.bin', 'fasttext'],
])('long texts in %s, %s', (name, pooling) => {
  const long = (stem) => Array.from({ length: 4000 }, (_, number) => `${stem}${number}`).join(' ');

  it('take turns without mixing', async () => {
    const embedder = StaticEmbedder.of(await importFile(fixture(`models/${name}`)));
    const texts = [long('kedi'), long('king')];
    const results = await Promise.all(texts.map((text) => embedder.embed([text], { pooling })));
    expect(results.map(({ vectors }) => vectors)).toEqual(texts.map((text) => vectorOf(embedder, text, pooling)));
  });

  it('stop when told to', async () => {
    const embedder = StaticEmbedder.of(await importFile(fixture(`models/${name}`)));
    const abort = new AbortController();
    const embedding = embedder.embed([long('kedi').repeat(200)], { pooling, signal: abort.signal });
    abort.abort();
    await expect(embedding).rejects.toThrow(/aborted/);
  });
});
