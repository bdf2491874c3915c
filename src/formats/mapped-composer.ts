import { mapOver } from '../kernels/mmap.js';
import { allocate, instantiate, PAGE_BYTES, roundUp } from '../kernels/wasm.js';
import { forEachNgram, type NgramSettings } from '../subwords/ngrams.js';
import type { MappedFile } from './mapped-file.js';

/** How many rows are added in one call. */
const BATCH = 32;
/** What fits a WebAssembly memory. Rows past it are copied in one at a time. */
const MAX_MAPPED_BYTES = 4e9;

interface GatherKernels {
  gather(sum: number, addresses: number, count: number, bytes: number, factor: number): void;
}

/** Where a file keeps its float32 n-gram rows. */
export interface MappedRows extends NgramSettings {
  /** The position of the first row. */
  readonly start: number;
  readonly rows: number;
  readonly dimensions: number;
  /** A bucket's row, or −1 if it has none. Left out if every bucket has one. */
  placeOf?(bucket: number): number;
}

/**
 * Makes word vectors from a file's n-gram rows, with the same bits as `RowSum` and fastText. That mostly waits for
 * memory; adding the rows where they lie, side by side, takes a third of the time of copying them in turn.
 */
export class MappedComposer {
  readonly #file: MappedFile;
  readonly #start: number;
  readonly #settings: MappedRows;
  readonly #rowBytes: number;
  readonly #mappedRows: number;
  readonly #mapped: Uint8Array;
  readonly #mappedAt: number;
  readonly #copies: Uint8Array;
  readonly #addresses: Uint32Array;
  readonly #sum: Uint8Array;
  readonly #vector: Uint8Array;
  readonly #kernels: GatherKernels;
  #count = 0;
  /** Rows of zeros, which count in the mean. */
  #zeros = 0;

  constructor(file: MappedFile, settings: MappedRows, limit = MAX_MAPPED_BYTES) {
    const { start, rows, dimensions } = settings;
    this.#file = file;
    this.#start = start;
    this.#settings = settings;
    this.#rowBytes = 4 * dimensions;
    this.#mappedRows = Math.min(rows, Math.floor(limit / this.#rowBytes));
    const lead = start % PAGE_BYTES;
    const { memory, views } = allocate({
      sum: [Uint8Array, roundUp(this.#rowBytes, 64)],
      addresses: [Uint32Array, BATCH],
      copies: [Uint8Array, BATCH * this.#rowBytes],
      matrix: [Uint8Array, lead + this.#mappedRows * this.#rowBytes],
    });
    mapOver(views.matrix, file.fd, start - lead, file.options);
    this.#mapped = views.matrix.subarray(lead);
    this.#mappedAt = this.#mapped.byteOffset;
    this.#copies = views.copies;
    this.#addresses = views.addresses;
    this.#sum = views.sum;
    this.#vector = views.sum.subarray(0, this.#rowBytes);
    this.#kernels = instantiate('gather', memory);
  }

  rowAt(place: number): Uint8Array {
    const at = place * this.#rowBytes;
    if (place < this.#mappedRows) return this.#mapped.subarray(at, at + this.#rowBytes);
    return this.#file.view(this.#start + at, this.#rowBytes);
  }

  /** The mean of a word's own row, if any, and those of its n-grams, valid until the next call. */
  compose(word: Uint8Array, ownRow?: Uint8Array): Uint8Array {
    this.#sum.fill(0);
    this.#count = 0;
    this.#zeros = 0;
    if (ownRow) this.#addCopy(ownRow);
    forEachNgram(word, this.#settings, this.#addBucket);
    this.#gather(this.#count % BATCH, 1 / Math.max(1, this.#count + this.#zeros));
    return this.#vector;
  }

  readonly #addBucket = (bucket: number): void => {
    const place = this.#settings.placeOf?.(bucket) ?? bucket;
    if (place < 0) this.#zeros += this.#settings.sparse ? 1 : 0;
    else if (place < this.#mappedRows) this.#add(this.#mappedAt + place * this.#rowBytes);
    else this.#addCopy(this.rowAt(place));
  };

  #addCopy(row: Uint8Array): void {
    const at = (this.#count % BATCH) * this.#rowBytes;
    this.#copies.set(row, at);
    this.#add(this.#copies.byteOffset + at);
  }

  #add(address: number): void {
    this.#addresses[this.#count++ % BATCH] = address;
    if (this.#count % BATCH === 0) this.#gather(BATCH, 1);
  }

  #gather(rows: number, factor: number): void {
    this.#kernels.gather(this.#sum.byteOffset, this.#addresses.byteOffset, rows, this.#rowBytes, factor);
  }
}
