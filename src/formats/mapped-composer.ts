import { mapOver } from '../../kernels/mmap.js';
import { allocate, instantiate, PAGE_BYTES, roundUp } from '../../kernels/wasm.js';
import { forEachNgram, type NgramSettings } from '../../subwords/ngrams.js';
import type { MappedFile } from '../mapped-file.js';

/** How many rows are added in one call. */
const BATCH = 32;
/** What fits a WebAssembly memory. Buckets past it are copied in one at a time. */
const MAX_MAPPED_BYTES = 4e9;

interface GatherKernels {
  gather(sum: number, addresses: number, count: number, bytes: number, factor: number): void;
}

/**
 * Makes finished word vectors from a file's dense rows, with the same bits as `RowSum` and fastText. An import does
 * this millions of times and mostly waits for memory; adding the rows where they lie, side by side, takes a third
 * of the time of copying them in turn.
 */
export class Composer {
  readonly #file: MappedFile;
  readonly #start: number;
  readonly #settings: NgramSettings;
  readonly #rowBytes: number;
  readonly #mappedBuckets: number;
  readonly #mapped: Uint8Array;
  readonly #mappedAt: number;
  readonly #copies: Uint8Array;
  readonly #addresses: Uint32Array;
  readonly #sum: Uint8Array;
  readonly #vector: Uint8Array;
  readonly #kernels: GatherKernels;
  #count = 0;

  /** `start` is where the row of bucket 0 lies in the file. */
  constructor(file: MappedFile, start: number, dimensions: number, settings: NgramSettings, limit = MAX_MAPPED_BYTES) {
    this.#file = file;
    this.#start = start;
    this.#settings = settings;
    this.#rowBytes = 4 * dimensions;
    this.#mappedBuckets = Math.min(settings.bucket, Math.floor(limit / this.#rowBytes));
    const lead = start % PAGE_BYTES;
    const { memory, views } = allocate({
      sum: [Uint8Array, roundUp(this.#rowBytes, 64)],
      addresses: [Uint32Array, BATCH],
      copies: [Uint8Array, BATCH * this.#rowBytes],
      matrix: [Uint8Array, lead + this.#mappedBuckets * this.#rowBytes],
    });
    mapOver(views.matrix, file.fd, start - lead);
    this.#mapped = views.matrix.subarray(lead);
    this.#mappedAt = this.#mapped.byteOffset;
    this.#copies = views.copies;
    this.#addresses = views.addresses;
    this.#sum = views.sum;
    this.#vector = views.sum.subarray(0, this.#rowBytes);
    this.#kernels = instantiate('gather', memory);
  }

  bucketRow(bucket: number): Uint8Array {
    const at = bucket * this.#rowBytes;
    if (bucket < this.#mappedBuckets) return this.#mapped.subarray(at, at + this.#rowBytes);
    return this.#file.view(this.#start + at, this.#rowBytes);
  }

  /** The mean of a word's own row and those of its n-grams, valid until the next call. */
  compose(word: Uint8Array, ownRow: Uint8Array): Uint8Array {
    this.#sum.fill(0);
    this.#count = 0;
    this.#addCopy(ownRow);
    forEachNgram(word, this.#settings, this.#addBucket);
    this.#gather(this.#count % BATCH, 1 / this.#count);
    return this.#vector;
  }

  readonly #addBucket = (bucket: number): void => {
    if (bucket < this.#mappedBuckets) this.#add(this.#mappedAt + bucket * this.#rowBytes);
    else this.#addCopy(this.bucketRow(bucket));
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
