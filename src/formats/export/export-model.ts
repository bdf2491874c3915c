import { randomUUID } from 'node:crypto';
import { createWriteStream, mkdirSync, openSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { WordwellError } from '../../errors.js';
import type { JobOptions } from '../../progress.js';
import type { ModelRows } from '../model-rows.js';
import { type ExportFormat, formatOfName } from './export-formats.js';
import { planFastText } from './plan-fasttext.js';
import { planVectors } from './plan-vectors.js';
import { chunksOf } from './sections.js';

export interface ExportOptions extends JobOptions {
  /** By default, the one that the file's name suggests. */
  readonly format?: ExportFormat;
  /** Replace a file that is already there. */
  readonly overwrite?: boolean;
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

  mkdirSync(dirname(file), { recursive: true });
  const partial = join(dirname(file), `.wordwell-export-${randomUUID()}`);
  try {
    const chunks = chunksOf(sections, (done, total) => onProgress?.({ stage: 'Writing', done, total }));
    const compression = /\.gz$/i.test(file) ? [createGzip({ level: 1, chunkSize: 2 ** 20 })] : [];
    // Opened here, so that it exists by the time a failure removes it.
    const output = createWriteStream(partial, { fd: openSync(partial, 'wx'), flush: true });
    await pipeline([Readable.from(chunks, { highWaterMark: 2 }), ...compression, output], { signal });
    checkOutput(file, options);
    renameSync(partial, file);
  } catch (cause) {
    if (!['ENOSPC', 'EDQUOT'].includes((cause as NodeJS.ErrnoException).code ?? '')) throw cause;
    throw new WordwellError('out_of_space', `The disk filled up while writing ${file}.`, { cause });
  } finally {
    rmSync(partial, { force: true });
  }
  return { file, format, words, bytes: statSync(file).size, losses };
}

/** Refuses a name that is taken. A command calls this early, before an import that may take a while. */
export function checkOutput(file: string, { overwrite }: ExportOptions): void {
  const existing = statSync(file, { throwIfNoEntry: false });
  if (!existing || (overwrite && existing.isFile())) return;
  const remedy = existing.isFile() ? 'or pass --force to replace it' : 'since only a plain file can be replaced';
  throw new WordwellError('already_exists', `${file} already exists. Choose another name, ${remedy}.`);
}
