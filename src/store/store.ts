import { openSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { modelClosed } from '../errors.js';
import { createCodec } from '../formats/codecs/create-codec.js';
import type { RowCodec } from '../formats/codecs/row-codec.js';
import type { ModelRows, SubwordRows } from '../formats/model-rows.js';
import { Vocabulary } from '../formats/vocabulary.js';
import { mapWhileUsed } from '../kernels/mmap.js';
import { RowSum } from '../kernels/row-sum.js';
import type { JobOptions } from '../progress.js';
import { addNgramRows, type Buckets, type Composer } from '../subwords/compose.js';
import { type BucketRows, openBucketRows } from './bucket-rows.js';
import { wordKey } from './keys.js';
import { FILES, FORMAT_VERSION, Manifest } from './manifest.js';
import { closeFiles, damaged, type OpenFiles, openFiles, readManifest, verifyFiles } from './stored-files.js';
import { Table } from './table.js';
import { ROW_START, readEntry, type WordEntry } from './word-record.js';

/** An open store as plain data, which another thread can attach to for as long as its owner keeps it open. */
export interface StoreHandle {
  readonly folder: string;
  readonly manifest: Manifest;
  readonly files: OpenFiles;
}

/** Reads a `NAME.wordwell` folder. It knows bytes and rows; matching a user's word is the model's job. */
export class Store {
  readonly manifest: Manifest;
  readonly codec: RowCodec;
  /** The hashed rows, if the model has any. */
  readonly buckets?: Buckets;
  /** Present where those rows can be added as they lie in the file. The model's `composerOf` serves every store. */
  readonly compose?: Composer;
  readonly #words: Table;
  readonly #bucketRows?: BucketRows;
  readonly #ownsFiles: boolean;
  #vocabulary?: Vocabulary;
  #sum?: RowSum;
  #closing?: Promise<void>;

  static open(folder: string): Store {
    const manifest = readManifest(folder, Manifest, FORMAT_VERSION);
    const buckets = manifest.files[FILES.bucketTable] ? FILES.bucketTable : FILES.bucketArray;
    const needed = [FILES.words, FILES.vocabulary, ...(manifest.subwords ? [buckets] : [])];
    const unlisted = needed.find((name) => !manifest.files[name]);
    if (unlisted) throw damaged(folder, `its manifest does not list ${unlisted}`);
    return Store.#owning({ folder, manifest, files: openFiles(folder, manifest.files) });
  }

  static attach(handle: StoreHandle): Store {
    return new Store(handle, false);
  }

  /** Opens the files that the builder has written so far. Its rows can be read, but it cannot embed texts. */
  static unfinished(folder: string, manifest: Manifest): Store {
    const files = Object.fromEntries(readdirSync(folder).map((name) => [name, openSync(join(folder, name), 'r')]));
    return Store.#owning({ folder, manifest, files });
  }

  static #owning(handle: StoreHandle): Store {
    try {
      return new Store(handle, true);
    } catch (error) {
      closeFiles(handle.files);
      throw error;
    }
  }

  private constructor(
    readonly handle: StoreHandle,
    ownsFiles: boolean,
  ) {
    const { folder, manifest, files } = handle;
    this.manifest = manifest;
    this.#ownsFiles = ownsFiles;
    this.codec = createCodec(manifest.encoding, manifest.dimensions, this.readFile(FILES.codec) ?? new Uint8Array(0));
    this.#words = new Table(files[FILES.words], join(folder, FILES.words));
    const bucketRows = this.#openBuckets();
    this.#bucketRows = bucketRows;
    if (manifest.subwords && bucketRows) {
      const read = (index: number, into: Float32Array): boolean => {
        const row = bucketRows.get(index);
        if (row) this.codec.decode(row, 0, into);
        return row !== undefined;
      };
      this.buckets = { ...manifest.subwords, read };
    }
    const meanOf = bucketRows?.compose;
    if (meanOf) {
      this.compose = (word, into) => {
        this.#checkOpen();
        this.codec.decode(meanOf(word), 0, into);
        return into.some((value) => value !== 0);
      };
    }
  }

  /** Leads from a rank to its word. */
  get vocabulary(): Vocabulary {
    if (!this.#vocabulary) {
      const bytes = this.#map(FILES.vocabulary);
      const offsets = new Uint32Array(bytes.buffer, bytes.byteOffset, this.manifest.words + 1);
      this.#vocabulary = new Vocabulary(bytes.subarray(offsets.byteLength), offsets);
    }
    return this.#vocabulary;
  }

  /** A word's rank and count, without its vector. */
  entry(word: Uint8Array): WordEntry | undefined {
    const record = this.#words.get(wordKey(word));
    return record && readEntry(record);
  }

  /** Reads a word's row as stored: its vector, or in a supervised model its own input row. */
  row(word: Uint8Array, into: Float32Array): WordEntry | undefined {
    const record = this.#words.get(wordKey(word));
    if (!record) return undefined;
    this.codec.decode(record, ROW_START, into);
    return readEntry(record);
  }

  /** Reads a known word's finished vector. */
  vector(word: Uint8Array, into: Float32Array): WordEntry | undefined {
    if (!this.manifest.supervised || !this.buckets?.maxn) return this.row(word, into);
    const sum = this.#emptySum();
    const entry = this.row(word, sum.row);
    if (!entry) return undefined;
    sum.add();
    addNgramRows(word, this.buckets, sum);
    into.set(sum.mean());
    return entry;
  }

  vectorAt(rank: number, into: Float32Array): WordEntry {
    return this.vector(this.vocabulary.word(rank), into) ?? this.#lostWord(rank);
  }

  /** A copy of one of the store's smaller files. */
  readFile(name: string): Uint8Array | undefined {
    return name in this.handle.files ? new Uint8Array(this.#map(name)) : undefined;
  }

  /** The whole model again, to export or shrink it. */
  rows(): ModelRows {
    const { dimensions, supervised, facts } = this.manifest;
    const { vocabulary, codec } = this;
    const recordAt = (rank: number): Buffer => this.#words.get(wordKey(vocabulary.word(rank))) ?? this.#lostWord(rank);
    const output = this.readFile(FILES.output) ?? new Uint8Array(0);
    let counts: Float64Array | undefined;
    return {
      dimensions,
      vocabulary,
      get counts(): Float64Array {
        counts ??= new Float64Array(vocabulary.size).map((_, rank) => readEntry(recordAt(rank)).count);
        return counts;
      },
      codec,
      wordRow(rank: number): Uint8Array {
        const record = recordAt(rank);
        return record.subarray(ROW_START, record.length);
      },
      subwords: this.#subwordRows(),
      supervised: supervised && { ...supervised, output: new Float32Array(output.buffer) },
      facts,
    };
  }

  /** Checks every byte against the manifest, which also brings the store into the page cache. */
  verify(options?: JobOptions): Promise<void> {
    return verifyFiles(this.handle.folder, this.handle.files, this.manifest.files, options);
  }

  close(): Promise<void> {
    this.#closing ??= Promise.all([this.#words.close(), this.#bucketRows?.close()]).then(() => {
      if (this.#ownsFiles) closeFiles(this.handle.files);
    });
    return this.#closing;
  }

  #openBuckets(): BucketRows | undefined {
    try {
      return openBucketRows(this.handle, this.codec.rowBytes);
    } catch (error) {
      void this.#words.close();
      throw error;
    }
  }

  #subwordRows(): SubwordRows | undefined {
    const bucketRows = this.#bucketRows;
    if (!bucketRows || !this.manifest.subwords) return undefined;
    const { rows, ...settings } = this.manifest.subwords;
    const copy = new Uint8Array(this.codec.rowBytes);
    const row = (index: number): Uint8Array => {
      const bytes = bucketRows.get(index);
      if (!bytes) throw damaged(this.handle.folder, `bucket ${index} has no row`);
      // A view of the file would kill the process if it were touched after `close`.
      copy.set(bytes.subarray(0, bytes.length));
      return copy.subarray(0, bytes.length);
    };
    return { ...settings, kept: rows < settings.bucket ? bucketRows.kept() : undefined, row };
  }

  #checkOpen(): void {
    if (this.#closing) throw modelClosed();
  }

  #map(name: string): Buffer {
    this.#checkOpen();
    return mapWhileUsed(this.handle.files[name]);
  }

  #emptySum(): RowSum {
    this.#sum ??= new RowSum(this.manifest.dimensions);
    this.#sum.reset();
    return this.#sum;
  }

  #lostWord(rank: number): never {
    throw damaged(this.handle.folder, `word ${rank + 1} has no row`);
  }
}
