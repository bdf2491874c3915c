import { readBatches } from '../formats/datasets/batches.js';
import type { JobOptions } from '../progress.js';
import type { Classification, Classifier, ClassifyOptions } from './classifier.js';

const BATCH_TEXTS = 256;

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
  for await (const batch of readBatches(path, BATCH_TEXTS, options)) {
    const texts = batch.map(({ values }) => values.text);
    const results = await classifier.classify(texts, options);
    yield batch.map(({ line, values: { id } }, index) => ({ line, id, ...results[index] }));
  }
}
