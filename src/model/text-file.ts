import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { formatCount, WordwellError } from '../errors.js';
import { bytesOf } from '../formats/codecs/float32.js';
import { readBatches, type TextBatch } from '../formats/datasets/batches.js';
import { npyHeader } from '../formats/npy.js';
import { createFile, type OutputOptions } from '../formats/output-file.js';
import { MAX_PRINTED_BYTES, writeFloats } from '../kernels/float-printer.js';
import { type Embedder, type Embeddings, type EmbedOptions, embeddingAt } from './embedder.js';

const BATCH_TEXTS = 1024;

export interface EmbedFileOptions extends OutputOptions, EmbedOptions {
  /** The column or key that holds the text, if not `text`. */
  readonly column?: string;
}

export interface EmbedSummary {
  texts: number;
  dimensions: number;
  tokens: number;
  /** How many texts had nothing usable and got zeros. */
  empty: number;
  firstEmptyLine?: number;
}

type Format = (embeddings: Embeddings, batch: TextBatch) => Uint8Array;

/** Embeds each record of a data file, in order, into a `.npy` or `.jsonl` file, or into a stream as JSON Lines. */
export async function embedFile(
  embedder: Embedder,
  input: string,
  output: string | Writable,
  options: EmbedFileOptions = {},
): Promise<EmbedSummary> {
  const summary: EmbedSummary = { texts: 0, dimensions: embedder.dimensions, tokens: 0, empty: 0 };
  const onProgress: OutputOptions['onProgress'] = (progress) =>
    options.onProgress?.({ ...progress, stage: 'Embedding', note: `${formatCount(summary.texts)} texts` });

  async function* chunks(format: Format): AsyncGenerator<Uint8Array> {
    // A matrix names no lines, so only its place ties a row to its text.
    const keepBlank = format === matrixRows;
    for await (const batch of readBatches(input, BATCH_TEXTS, { ...options, onProgress, keepBlank })) {
      const texts = batch.map(({ values }) => values.text);
      const embeddings = await embedder.embed(texts, options);
      summary.texts += batch.length;
      summary.tokens += embeddings.tokens.reduce((sum, tokens) => sum + tokens, 0);
      summary.empty += embeddings.empty.length;
      summary.firstEmptyLine ??= batch[embeddings.empty[0]]?.line;
      yield format(embeddings, batch);
    }
  }

  if (typeof output !== 'string') {
    await pipeline(chunks(jsonLines), output, { end: false });
  } else if (isNumpy(input, output)) {
    await createFile(output, options, async (file) => {
      await writeFile(file, npyHeader(0, embedder.dimensions));
      await writeFile(file, chunks(matrixRows));
      await file.write(npyHeader(summary.texts, embedder.dimensions), 0, undefined, 0);
    });
  } else {
    await createFile(output, options, (file) => writeFile(file, chunks(jsonLines)));
  }
  return summary;
}

/** Also refuses an output whose format cannot be told, or that would replace the texts. */
function isNumpy(input: string, output: string): boolean {
  const [from, to] = [input, output].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  if (from && from.ino === to?.ino && from.dev === to.dev) {
    throw new WordwellError('invalid_request', `${output} is the input too. Choose another name.`);
  }
  if (/\.(npy|jsonl|ndjson)$/i.test(output)) return /\.npy$/i.test(output);
  throw new WordwellError('invalid_request', `The format of ${output} is unclear. End its name in .npy or .jsonl.`);
}

const matrixRows: Format = ({ vectors }) => bytesOf(vectors);

const jsonLines: Format = (embeddings, batch) => {
  const empty = new Set(embeddings.empty);
  const heads = batch.map(({ line, values: { id } }, index) => {
    return `${JSON.stringify({ line, id, empty: empty.has(index) || undefined }).slice(0, -1)},"vector":[`;
  });
  const headBytes = heads.reduce((sum, head) => sum + 3 * head.length + 3, 0);
  const bytes = Buffer.allocUnsafe(headBytes + embeddings.vectors.length * MAX_PRINTED_BYTES);
  let end = 0;
  for (const [index, head] of heads.entries()) {
    end = writeFloats(embeddingAt(embeddings, index), ',', bytes, end + bytes.write(head, end));
    end += bytes.write(']}\n', end);
  }
  return bytes.subarray(0, end);
};
