import { type DataRecord, readRecords } from '../formats/datasets/records.js';
import type { JobOptions } from '../progress.js';
import type { Classification, Classifier, ClassifyOptions } from './classifier.js';

export interface ClassifyFileOptions extends ClassifyOptions, JobOptions {
  /** The column or key that holds the text, if not `text`. */
  readonly column?: string;
}

export interface ClassifiedRecord extends Classification {
  readonly line: number;
  readonly id?: string;
}

/** Classifies each record of a data file, in order, a batch at a time. */
export async function* classifyFile(
  classifier: Classifier,
  path: string,
  options: ClassifyFileOptions = {},
): AsyncGenerator<ClassifiedRecord[]> {
  for await (const batch of readBatches(path, options)) {
    const texts = batch.map(({ values }) => values.text);
    const results = await classifier.classify(texts, options);
    yield batch.map(({ line, values: { id } }, index) => ({ line, id, ...results[index] }));
  }
}

async function* readBatches(path: string, options: ClassifyFileOptions): AsyncGenerator<DataRecord<'text', 'id'>[]> {
  const fields = { required: ['text'], optional: ['id'], columns: { text: options.column } } as const;
  const batch: DataRecord<'text', 'id'>[] = [];
  for await (const record of readRecords(path, fields, options)) if (batch.push(record) === 256) yield batch.splice(0);
  if (batch.length > 0) yield batch;
}
