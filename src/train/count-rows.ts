// Rows of the co-occurrence matrix: one in memory, and sorted runs of them on disk.
import type { SpillFile } from './spill-file.js';

const CHUNK_LENGTH = 1 << 16;

/** One word's row of the matrix. Summing into a dense array is many times faster than hashing or sorting pairs. */
export class Row {
  readonly counts: Float64Array;
  /** The contexts whose count is not 0. */
  readonly contexts: Int32Array;
  size = 0;

  constructor(words: number) {
    this.counts = new Float64Array(words);
    this.contexts = new Int32Array(words + 1);
  }

  add(context: number, count: number): void {
    this.contexts[this.size] = context;
    this.size += Number(this.counts[context] === 0);
    this.counts[context] += count;
  }

  /** Removes a context's count. */
  take(context: number): number {
    const count = this.counts[context];
    this.counts[context] = 0;
    return count;
  }
}

/** Writes a segment's rows as pairs of numbers: a word and its row's size, then each context and its count. */
export class RunWriter {
  readonly #ids = new Int32Array(CHUNK_LENGTH);
  readonly #counts = new Float32Array(this.#ids.buffer);
  readonly #start: number;
  #length = 0;

  constructor(readonly file: SpillFile) {
    this.#start = file.size;
  }

  takeRow(word: number, row: Row): void {
    this.#ids[this.#put(word)] = row.size;
    for (let at = 0; at < row.size; at++) this.#counts[this.#put(row.contexts[at])] = row.take(row.contexts[at]);
  }

  /** Ends the run, and opens it for reading, this many pairs at a time. */
  finish(readPairs: number): RunReader {
    this.#put(-1);
    this.file.append(this.#ids.subarray(0, this.#length));
    return new RunReader(this.file, this.#start, Math.min(2 * readPairs, CHUNK_LENGTH));
  }

  /** Starts a pair, and returns the place of its second number. */
  #put(id: number): number {
    if (this.#length === CHUNK_LENGTH) {
      this.file.append(this.#ids);
      this.#length = 0;
    }
    this.#ids[this.#length] = id;
    this.#length += 2;
    return this.#length - 1;
  }
}

export class RunReader {
  readonly #ids: Int32Array;
  readonly #counts: Float32Array;
  #position: number;
  #at: number;

  constructor(
    readonly file: SpillFile,
    position: number,
    chunkLength: number,
  ) {
    this.#ids = new Int32Array(chunkLength);
    this.#counts = new Float32Array(this.#ids.buffer);
    this.#position = position;
    this.#at = chunkLength - 2;
    this.#advance();
  }

  /** Words must be asked for in order. */
  addRow(word: number, row: Row): void {
    if (this.#ids[this.#at] !== word) return;
    for (let left = this.#ids[this.#at + 1]; left > 0; left--) {
      this.#advance();
      row.add(this.#ids[this.#at], this.#counts[this.#at + 1]);
    }
    this.#advance();
  }

  #advance(): void {
    this.#at += 2;
    if (this.#at < this.#ids.length) return;
    this.file.read(this.#position, this.#ids.subarray(0, (this.file.size - this.#position) / 4));
    this.#position += this.#ids.byteLength;
    this.#at = 0;
  }
}
