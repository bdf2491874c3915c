import { type DirectionKernels, paddedLength } from '../kernels/directions.js';
import { allocate, instantiate, roundUp } from '../kernels/wasm.js';

/** The longest part that `addPart` takes, in UTF-16 units. */
export const MAX_PART_LENGTH = 8192;

// The cache's bounds. Pages cost nothing until they are used; when any part fills, it is forgotten.
const ROW_BYTES = 128_000_000;
const ENTRY_BYTES = 16_000_000;
const SLOT_BITS = 20;
const MAX_ITEMS = 2 ** (SLOT_BITS - 1);
/** Words met early are mostly the frequent ones, so this share of the rows outlives the rest, this many times. */
const KEPT_SHARE = 0.75;
const KEPT_TIMES = 15;
const HEADER_BYTES = 16;
const NO_ROW = 1;

const ROW_COUNT = 0;
const TOKEN_COUNT = 1;
const HASH_COUNT = 2;
const MISS_END = 3;

interface PoolKernels {
  bind(rowBytes: number, sum: number, tally: number, slots: number, slotBits: number): void;
  listHashes(at: number, capacity: number): void;
  reset(): void;
  add(row: number): void;
  flush(zeros: number): void;
  count(tokens: number): void;
  scan(from: number, end: number): number;
  remember(entry: number, start: number, bytes: number, tokens: number, rows: number): void;
  ngramBucket(start: number, length: number, buckets: number): number;
  norm(row: number): number;
}

interface RowKernels {
  scale(row: number, bytes: number, factor: number): void;
}

/** What a way of pooling makes of the words it has not met yet. */
export interface Learner {
  /** Calls `addWord` or `addBucket` for each row of a run between white space, and returns its number of tokens. */
  addPiece?(piece: string): number;
  /** Writes to `row` what a word or a bucket adds, or returns false if it adds nothing. */
  fillRow(key: string | number): boolean;
}

export interface SumOptions {
  readonly cacheBytes?: number;
  /** Room for the learner's own values, which kernels can then reach. */
  readonly constants?: number;
  /** How many token hashes to list for word n-grams, and how many buckets those fall in. */
  readonly ngrams?: { readonly tokens: number; readonly buckets: number };
}

/**
 * The sum of one text's rows, over a bounded cache in WebAssembly memory. Text made of pieces met before is split,
 * looked up and added by a kernel, with no string made and no store read.
 */
export class TextSum {
  /** Where `fillRow` writes. */
  readonly row: Float32Array;
  /** Complete after `finish`. */
  readonly sum: Float32Array;
  readonly constants: Float32Array;
  readonly rowBytes: number;
  readonly pool: PoolKernels;
  readonly math: DirectionKernels;
  readonly #rowKernels: RowKernels;
  readonly #learner: Learner;
  readonly #views: Record<'tally' | 'slots' | 'hashes' | 'buckets' | 'entries', Uint32Array>;
  readonly #bytes: Buffer;
  readonly #text: number;
  readonly #zeros: number;
  readonly #rows: { readonly start: number; readonly end: number };
  readonly #words = new Map<string, number>();
  #nextRow: number;
  #nextEntry = 0;
  #items = 0;
  /** Where things stood when the rows that are kept ran out. */
  #kept?: { readonly row: number; readonly entry: number; readonly items: number; times: number };
  /** The rows of the piece being learnt, unless the cache was cleared meanwhile. */
  #learnt: number[] | undefined;

  constructor(
    dimensions: number,
    learner: Learner,
    { constants = 0, ngrams, cacheBytes = ROW_BYTES }: SumOptions = {},
  ) {
    const length = paddedLength(dimensions);
    const { memory, views } = allocate({
      row: [Float32Array, length],
      sum: [Float32Array, length],
      zeros: [Float32Array, length],
      constants: [Float32Array, constants],
      tally: [Uint32Array, 4],
      text: [Uint8Array, 3 * MAX_PART_LENGTH],
      slots: [Uint32Array, 2 ** SLOT_BITS + 16],
      hashes: [Uint32Array, ngrams?.tokens ?? 0],
      buckets: [Uint32Array, 2 * Math.min(ngrams?.buckets ?? 0, 2 ** 19)],
      entries: [Uint32Array, ENTRY_BYTES / 4],
      rows: [Uint8Array, cacheBytes],
    });
    this.row = views.row.subarray(0, dimensions);
    this.sum = views.sum.subarray(0, dimensions);
    this.constants = views.constants;
    this.rowBytes = 4 * length;
    this.pool = instantiate('pool', memory);
    this.math = instantiate('directions', memory);
    this.pool.bind(this.rowBytes, views.sum.byteOffset, views.tally.byteOffset, views.slots.byteOffset, SLOT_BITS);
    this.pool.listHashes(views.hashes.byteOffset, views.hashes.length);
    this.#rowKernels = instantiate('rows', memory);
    this.#learner = learner;
    this.#views = views;
    this.#bytes = Buffer.from(memory.buffer);
    this.#text = views.text.byteOffset;
    this.#zeros = views.zeros.byteOffset;
    this.#rows = { start: views.rows.byteOffset, end: views.rows.byteOffset + cacheBytes };
    this.#nextRow = this.#rows.start;
  }

  get rows(): number {
    return this.#views.tally[ROW_COUNT];
  }

  get tokens(): number {
    return this.#views.tally[TOKEN_COUNT];
  }

  reset(): void {
    this.pool.reset();
  }

  addPart(part: string): void {
    const end = this.#text + this.#bytes.write(part, this.#text, 3 * MAX_PART_LENGTH);
    for (let at = this.pool.scan(this.#text, end); at < end; ) {
      const pieceEnd = this.#views.tally[MISS_END];
      this.#learn(at, pieceEnd);
      at = this.pool.scan(pieceEnd, end);
    }
  }

  addWord(word: string): void {
    let row = this.#words.get(word);
    if (row === undefined) {
      row = this.#newRow(word);
      this.#words.set(word, row);
    }
    this.#add(row);
  }

  /** Buckets are too many for a `Map` to be quick, so each has one place, as a pair of bucket and row. */
  addBucket(bucket: number): void {
    const { buckets } = this.#views;
    const at = (2 * bucket) % buckets.length;
    if (buckets[at] !== bucket || buckets[at + 1] === 0) {
      const row = this.#newRow(bucket);
      buckets[at] = bucket;
      buckets[at + 1] = row;
    }
    this.#add(buckets[at + 1]);
  }

  finish(): void {
    this.pool.flush(this.#zeros);
  }

  /** Multiplies `row` or `sum`. */
  scale(values: Float32Array, factor: number): void {
    this.#rowKernels.scale(values.byteOffset, this.rowBytes, factor);
  }

  /** Finishes with the mean of the rows, or returns false if there are none. */
  average(): boolean {
    this.finish();
    if (this.rows > 0) this.scale(this.sum, 1 / this.rows);
    return this.rows > 0;
  }

  /** Puts the text in hand aside so that others can be summed, and returns the function that takes it up again. */
  suspend(): () => void {
    this.finish();
    const { tally, hashes } = this.#views;
    const saved = [this.sum.slice(), tally.slice(), hashes.slice(0, tally[HASH_COUNT])];
    return () => {
      this.reset();
      for (const [index, view] of [this.sum, tally, hashes].entries()) view.set(saved[index]);
    };
  }

  #learn(start: number, end: number): void {
    const rows: number[] = [];
    this.#learnt = rows;
    const tokens = this.#learner.addPiece?.(this.#bytes.toString('utf8', start, end)) ?? 0;
    this.pool.count(tokens);
    const { entries } = this.#views;
    const size = HEADER_BYTES + 4 * rows.length + roundUp(end - start, 4);
    if (this.#nextEntry + size > ENTRY_BYTES || ++this.#items > MAX_ITEMS) this.#clear(false);
    if (this.#learnt) {
      for (let index = 0; index < rows.length; index++)
        entries[(this.#nextEntry + HEADER_BYTES) / 4 + index] = rows[index];
      this.pool.remember(entries.byteOffset + this.#nextEntry, start, end - start, tokens, rows.length);
      this.#nextEntry += size;
    }
    this.#learnt = undefined;
  }

  #add(row: number): void {
    if (row === NO_ROW) return;
    this.pool.add(row);
    this.#learnt?.push(row);
  }

  #newRow(key: string | number): number {
    const { start, end } = this.#rows;
    if (this.#words.size > MAX_ITEMS) this.#clear(false);
    else if (this.#nextRow + this.rowBytes > end) this.#clear(true);
    if (this.#nextRow > start + KEPT_SHARE * (end - start)) {
      this.#kept ??= { row: this.#nextRow, entry: this.#nextEntry, items: this.#items, times: 0 };
    }
    if (!this.#learner.fillRow(key)) return NO_ROW;
    const row = this.#nextRow;
    this.#bytes.copyWithin(row, this.row.byteOffset, this.row.byteOffset + this.rowBytes);
    this.#nextRow += this.rowBytes;
    return row;
  }

  #clear(keeping: boolean): void {
    this.finish();
    if (!keeping || (this.#kept && this.#kept.times++ === KEPT_TIMES)) this.#kept = undefined;
    const { row = this.#rows.start, entry = 0, items = 0 } = this.#kept ?? {};
    const { slots, buckets, entries } = this.#views;
    const firstEntry = entries.byteOffset + entry;
    for (let at = 0; at < slots.length; at++) if (slots[at] >= firstEntry) slots[at] = 0;
    for (let at = 1; at < buckets.length; at += 2) if (buckets[at] >= row) buckets[at] = 0;
    if (!this.#kept) this.#words.clear();
    for (const [word, own] of this.#words) if (own >= row) this.#words.delete(word);
    [this.#nextRow, this.#nextEntry, this.#items] = [row, entry, items];
    this.#learnt = undefined;
  }
}
