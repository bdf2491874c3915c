import { formatCount, quote } from '../../errors.js';
import { Pacer } from '../../kernels/pacer.js';
import type { JobOptions } from '../../progress.js';
import type { MappedFile } from '../mapped-file.js';
import { VocabularyBuilder } from '../vocabulary.js';

const BYTES_PER_STEP = 2 ** 20;

/** What the first pass over a file of plain vectors learns: the words, and where the values of each one start. */
export class RowIndex {
  readonly words = new VocabularyBuilder();
  readonly starts: number[] = [];
  #spacedWords = 0;
  #spacedExample = '';

  /** `spaced` marks a word with a space or tab in it, which other tools would have split. */
  add(bytes: Buffer, start: number, end: number, valuesAt: number, spaced: boolean): void {
    this.words.add(bytes, start, end);
    this.starts.push(valuesAt);
    if (spaced && this.#spacedWords++ === 0) this.#spacedExample = quote(bytes.toString('utf8', start, end));
  }

  get notes(): string[] {
    if (this.#spacedWords === 0) return [];
    return [`Words with a space or tab in them: ${formatCount(this.#spacedWords)}, such as ${this.#spacedExample}.`];
  }
}

/** Calls `readRow`, which returns where the next row starts, until the file ends. Reports progress and can be stopped. */
export async function scanRows(
  file: MappedFile,
  start: number,
  readRow: (position: number) => number,
  { onProgress, signal }: JobOptions,
): Promise<void> {
  const pacer = new Pacer(signal);
  for (let position = start; position < file.size; ) {
    const stop = Math.min(position + BYTES_PER_STEP, file.size);
    while (position < stop) position = readRow(position);
    onProgress?.({ stage: 'Reading words', done: Math.min(position, file.size), total: file.size });
    if (pacer.due) await pacer.pause();
  }
}
