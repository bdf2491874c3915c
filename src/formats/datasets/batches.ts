import { type DataRecord, type RecordOptions, readRecords } from './records.js';

const BATCH_CHARACTERS = 1 << 20;

export type TextBatch = DataRecord<'text', 'id'>[];

/** A data file's texts and ids, `size` at a time, or fewer where they are long. */
export async function* readBatches(
  path: string,
  size: number,
  options: RecordOptions & { readonly column?: string },
): AsyncGenerator<TextBatch> {
  const fields = { required: ['text'], optional: ['id'], columns: { text: options.column } } as const;
  let batch: TextBatch = [];
  let characters = 0;
  for await (const record of readRecords(path, fields, options)) {
    characters += record.values.text.length;
    if (batch.push(record) < size && characters < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
