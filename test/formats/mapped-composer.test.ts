import { openSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MappedComposer } from '../../src/formats/mapped-composer.js';
import { MappedFile } from '../../src/formats/mapped-file.js';
import { seededRandom } from '../../src/kernels/random.js';
import { listNgrams } from '../../src/subwords/ngrams.js';
import { scratchFile } from '../support/files.js';

const [DIMENSIONS, START] = [21, 70_001];
const settings = { minn: 2, maxn: 5, bucket: 2000 };
const matrix = Float32Array.from({ length: settings.bucket * DIMENSIONS }, seededRandom(1));
const rowOf = (bucket) => matrix.slice(bucket * DIMENSIONS, (bucket + 1) * DIMENSIONS);

test.each([
  ['all buckets mapped', undefined],
  ['half of them past the limit', matrix.byteLength / 2],
])('adds rows in order in float32, with %s', (_, limit) => {
  const path = scratchFile('rows', Buffer.concat([Buffer.alloc(START), Buffer.from(matrix.buffer)]));
  const file = new MappedFile(openSync(path, 'r'), path);
  const composer = new MappedComposer(
    file,
    { ...settings, start: START, rows: settings.bucket, dimensions: DIMENSIONS },
    limit,
  );
  const property = fc.property(fc.string({ unit: 'binary', maxLength: 40, size: 'max' }), (text) => {
    const word = Buffer.from(text);
    const rows = listNgrams(word, settings).map(({ bucket }) => rowOf(bucket));
    const sum = rows.reduce((total, row) => total.map((value, at) => value + row[at]), rowOf(0));
    const composed = composer.compose(word, new Uint8Array(rowOf(0).buffer));
    expect(new Float32Array(composed.slice().buffer)).toEqual(sum.map((x) => x * Math.fround(1 / (rows.length + 1))));
  });
  fc.assert(property, { seed: 1 });
  file.close();
});
