import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { ModelRows } from '../model-rows.js';
import { checkOutput, createFile, type OutputOptions } from '../output-file.js';
import { type ExportFormat, formatOfName } from './export-formats.js';
import { planFastText } from './plan-fasttext.js';
import { planVectors } from './plan-vectors.js';
import { chunksOf } from './sections.js';

export interface ExportOptions extends OutputOptions {
  /** By default, the one that the file's name suggests. */
  readonly format?: ExportFormat;
}

export interface ExportReport {
  readonly file: string;
  readonly format: ExportFormat;
  readonly words: number;
  readonly bytes: number;
  /** What the format could not hold, as whole sentences. */
  readonly losses: string[];
}

/** Writes a store's rows for other tools, gzipped if the name ends in .gz. The file appears whole or not at all. */
export async function exportModel(rows: ModelRows, file: string, options: ExportOptions = {}): Promise<ExportReport> {
  const { format = formatOfName(file), onProgress, signal } = options;
  checkOutput(file, options);
  const { words, sections, losses } = format === 'fasttext' ? planFastText(rows) : planVectors(rows, format);
  if (rows.facts.lowercase)
    losses.push('The model was trained on lower-cased text; other tools must be given the same.');

  await createFile(file, options, (output) => {
    const chunks = chunksOf(sections, (done, total) => onProgress?.({ stage: 'Writing', done, total }));
    if (!/\.gz$/i.test(file)) return writeFile(output, chunks, { signal });
    const gzip = createGzip({ level: 1, chunkSize: 2 ** 20 });
    return writeFile(
      output,
      pipeline(Readable.from(chunks, { highWaterMark: 2 }), gzip, () => {}),
      { signal },
    );
  });
  return { file, format, words, bytes: statSync(file).size, losses };
}
