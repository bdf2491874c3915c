import { createHash } from 'node:crypto';
import { appendFile, closeSync, read } from 'node:fs';
import { promisify } from 'node:util';
import { quote, WordwellError } from '../errors.js';
import { displayName } from '../formats/datasets/decode.js';
import { type DataRecord, readRecords, recordError } from '../formats/datasets/records.js';
import { openUnnamed } from '../kernels/scratch.js';
import type { JobOptions } from '../progress.js';
import type { Collection } from './collection.js';
import { parseRecord } from './database.js';
import { isObject, toRecord } from './documents.js';
import { SEGMENT_CHARACTERS, SEGMENT_ROWS } from './merge-policy.js';
import type { Metadata, Upserted } from './types.js';

export interface AddFileOptions extends JobOptions {
  /** What the file calls the two fields, if not `id` and `text`. */
  readonly columns?: { readonly id?: string; readonly text?: string };
}

/** Other columns are metadata, and so are the fields of a `metadata` object as the API takes it. */
function metadataOf({ extra, labels }: DataRecord<'text', 'id'>): Metadata {
  if (labels) return { labels };
  const { metadata, ...others } = extra;
  return isObject(metadata) || metadata === null ? { ...others, ...metadata } : extra;
}

/** By content and not by line, so that a second file cannot overwrite the first. */
function idOf(text: string, metadata: Metadata): string {
  const content = JSON.stringify([text, metadata]);
  return createHash('sha256').update(content).digest('hex').slice(0, 20);
}

/** A file's documents, checked and in their stored form, in batches that each fill a segment. */
async function* checkedBatches(path: string, options: AddFileOptions): AsyncGenerator<string[]> {
  const lines = new Map<string, number>();
  const fields = { required: ['text'], optional: ['id'], columns: options.columns } as const;
  let first: DataRecord<'text', 'id'> | undefined;
  let batch: string[] = [];
  let characters = 0;
  for await (const row of readRecords(path, fields, options)) {
    const { text, id: given } = row.values;
    const refuse = (problem: string, line = row.line): Error =>
      recordError(path, line, `${problem} Nothing was added.`);
    first ??= row;
    if ((given === undefined) !== (first.values.id === undefined)) {
      throw refuse('there is no id here, though other rows have one.', given === undefined ? row.line : first.line);
    }
    const metadata = metadataOf(row);
    const id = given ?? idOf(text, metadata);
    if (lines.has(id)) {
      if (given === undefined) continue;
      throw refuse(`the id ${quote(id)} is also on line ${lines.get(id)}.`);
    }
    lines.set(id, row.line);
    const record = toRecord({ id, text, metadata }, refuse);
    if (batch.length === SEGMENT_ROWS || characters + record.length > SEGMENT_CHARACTERS) {
      yield batch;
      [batch, characters] = [[], 0];
    }
    batch.push(record);
    characters += record.length;
  }
  if (!first) throw new WordwellError('invalid_data', `${displayName(path)} has no documents.`);
  yield batch;
}

/**
 * Adds the documents of a text, CSV or JSON Lines file. The whole file is checked, and copied aside since a pipe
 * cannot be read twice, before `target` is asked for the collection.
 */
export async function addFile(
  path: string,
  target: () => Promise<Collection>,
  options: AddFileOptions = {},
): Promise<Upserted> {
  const spool = openUnnamed();
  try {
    const sizes: number[] = [];
    let total = 0;
    for await (const batch of checkedBatches(path, options)) {
      const bytes = Buffer.from(batch.join('\n'));
      await promisify(appendFile)(spool, bytes);
      sizes.push(bytes.length);
      total += batch.length;
    }

    const collection = await target();
    const sum = { added: 0, replaced: 0 };
    let position = 0;
    let previous: Promise<void> | undefined;
    for (const size of sizes) {
      const { buffer } = await promisify(read)(spool, Buffer.allocUnsafe(size), 0, size, position);
      position += size;
      // One batch is embedded while the one before it is written.
      const adding = collection.upsert(buffer.toString().split('\n').map(parseRecord), options).then((done) => {
        sum.added += done.added;
        sum.replaced += done.replaced;
        options.onProgress?.({ stage: 'Adding documents', done: sum.added + sum.replaced, total });
      });
      adding.catch(() => {}); // Thrown when it is waited for.
      await previous;
      previous = adding;
    }
    await previous;
    return sum;
  } finally {
    closeSync(spool);
  }
}
