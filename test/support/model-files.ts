import { crc32, deflateRawSync } from 'node:zlib';
import { expect } from 'vitest';
import { openModelFile } from '../../src/formats/open-model-file.js';
import { scratchFile } from './files.js';

export function decodeRow({ codec, dimensions }, row) {
  const vector = new Float32Array(dimensions);
  codec.decode(row, 0, vector);
  return [...vector];
}

/** Reads every row of a model file, so that any fault in it shows. */
export async function readAll(path, options) {
  const model = await openModelFile(path, options);
  try {
    const { vocabulary, subwords } = model;
    const ranks = [...Array(vocabulary.size).keys()];
    const bytes = ranks.map((rank) => Buffer.from(vocabulary.word(rank)));
    const buckets = [...(subwords?.kept ?? Array(subwords?.bucket ?? 0).keys())];
    return {
      ...model,
      bytes,
      words: bytes.map(String),
      vectors: ranks.map((rank) => decodeRow(model, model.wordRow(rank))),
      buckets: new Map(buckets.map((bucket) => [bucket, decodeRow(model, subwords.row(bucket))])),
    };
  } finally {
    model.close();
  }
}

/** The same for a file's content. The name has no ending, since a format is told from content alone. */
export const readContent = (content, options) => readAll(scratchFile('model', content), options);

export const refusal = (code, message) => ({ name: 'WordwellError', code, message: expect.stringMatching(message) });

/** word2vec's binary format, from `[word, values]` pairs. */
export function binaryVectors(rows, { rowEnd = '\n', count = rows.length, dimensions = rows[0][1].length } = {}) {
  const parts = rows.flatMap(([word, values]) => [word, ' ', Float32Array.from(values).buffer, rowEnd]);
  return Buffer.concat([`${count} ${dimensions}\n`, ...parts].map((part) => Buffer.from(part)));
}

/** A deflated zip of `{ name: content }`. */
export function zipOf(files) {
  const shorts = (...values) => Buffer.from(Uint16Array.from(values).buffer);
  const longs = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  let body = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const [path, content] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), deflateRawSync(content)];
    const sizes = longs(crc32(content), data.length, Buffer.byteLength(content));
    const entry = [shorts(20, 0x800, 8, 0, 0), sizes, shorts(name.length, 0)];
    const listing = [longs(0x02014b50), shorts(20), ...entry, shorts(0, 0, 0), longs(0, body.length), name];
    directory = Buffer.concat([directory, ...listing]);
    body = Buffer.concat([body, longs(0x04034b50), ...entry, name, data]);
  }
  const count = Object.keys(files).length;
  const end = [longs(0x06054b50), shorts(0, 0, count, count), longs(directory.length, body.length), shorts(0)];
  return Buffer.concat([body, directory, ...end]);
}
