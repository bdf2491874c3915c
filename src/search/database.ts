import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { open, type RootDatabase, type Database as Table, type Transaction } from 'lmdb';
import { quote, WordwellError } from '../errors.js';
import { wordKey } from '../store/keys.js';
import type { CollectionState } from './state.js';
import type { StoredDocument } from './types.js';

export const FORMAT_VERSION = 1;
export const DATABASE_FILE = 'collections.lmdb';

/**
 * Collections, documents and segments take their numbers from one counter, so that most writes append.
 *
 *   settings     `formatVersion`, `nextNumber`   a number, as text
 *   collections  name                            its state, as JSON
 *   ids          collection number, id           document number
 *   documents    document number                 `[id, text, metadata]`, as JSON
 *   vectors      document number                 float32 values, at length 1
 *   segments     segment number, part            see segment.ts
 */
const TABLES = ['settings', 'collections', 'ids', 'documents', 'vectors', 'segments'] as const;
export type TableName = (typeof TABLES)[number];

const NUMBER_BYTES = 6;
const BINARY = { keyEncoding: 'binary', encoding: 'binary' } as const;
/** Addresses only. With room to spare, the map never moves under another thread. */
const MAP_BYTES = 2 ** 38;

/** Big-endian, so that byte order is number order. */
export function numberKey(number: number, ...rest: Uint8Array[]): Buffer {
  const key = Buffer.allocUnsafe(NUMBER_BYTES);
  key.writeUIntBE(number, 0, NUMBER_BYTES);
  return rest.length > 0 ? Buffer.concat([key, ...rest]) : key;
}

/** Any string as a key. JSON keeps apart the lone surrogates that UTF-8 would all turn into U+FFFD. */
export const textKey = (text: string): Uint8Array => wordKey(Buffer.from(JSON.stringify(text)));

/** lmdb's typings lack the second argument. */
type FastTable = { getBinaryFast(key: Uint8Array, options: { transaction?: Transaction }): Buffer | undefined };

/** The LMDB file that holds all the collections of a folder. */
export class Database {
  readonly root: RootDatabase;
  readonly tables: Readonly<Record<TableName, Table<Uint8Array, Uint8Array>>>;

  constructor(folder: string) {
    const path = join(folder, DATABASE_FILE);
    mkdirSync(folder, { recursive: true });
    // Without overlappingSync, a commit returns only once it is on the disk.
    const options = { noSubdir: true, overlappingSync: false, pageSize: 8192, maxReaders: 1024, mapSize: MAP_BYTES };
    this.root = open({ path, ...options });
    const tables = TABLES.map((name) => [name, this.root.openDB({ name, ...BINARY })]);
    this.tables = Object.fromEntries(tables);
    const version = new Reader(this).json<number>('settings', textKey('formatVersion')) ?? FORMAT_VERSION;
    if (version === FORMAT_VERSION) return;
    void this.root.close();
    const versions = `has format ${version}, and this wordwell reads format ${FORMAT_VERSION}`;
    throw new WordwellError('newer_store', `${path} ${versions}. Upgrade wordwell.`);
  }

  /** A view of every write committed so far, by any process, that later writes leave alone. Call `done` on it. */
  snapshot(): Reader {
    this.root.resetReadTxn();
    return new Reader(this, this.root.useReadTransaction());
  }
}

/** Reads a snapshot or, given none, the write transaction that is under way. */
export class Reader {
  readonly #tables: Database['tables'];
  readonly #options: { transaction?: Transaction };

  constructor({ tables }: Database, transaction?: Transaction) {
    this.#tables = tables;
    this.#options = { transaction };
  }

  /** Valid until the next read of any LMDB file. */
  bytes(table: TableName, key: Uint8Array): Buffer | undefined {
    const scratch = (this.#tables[table] as unknown as FastTable).getBinaryFast(key, this.#options);
    return scratch?.subarray(0, scratch.length);
  }

  /** The same for a value that another one refers to. */
  required(table: TableName, key: Uint8Array): Buffer {
    const bytes = this.bytes(table, key);
    if (bytes) return bytes;
    throw new WordwellError('damaged_store', `${DATABASE_FILE} lacks one of its ${table}. Restore it from a backup.`);
  }

  json<Value>(table: TableName, key: Uint8Array): Value | undefined {
    const bytes = this.bytes(table, key);
    return bytes && JSON.parse(bytes.toString());
  }

  keys(table: TableName, start: Uint8Array, end: Uint8Array): Uint8Array[] {
    return [...this.#tables[table].getKeys({ ...this.#options, start, end })];
  }

  states(): CollectionState[] {
    const entries = this.#tables.collections.getRange(this.#options);
    return Array.from(entries, ({ value }) => JSON.parse(value.toString()));
  }

  findState(name: string): CollectionState | undefined {
    return this.json('collections', textKey(name));
  }

  state(name: string): CollectionState {
    return this.findState(name) ?? unknownCollection(name);
  }

  numberOf(state: CollectionState, id: string): number | undefined {
    return this.bytes('ids', numberKey(state.id, textKey(id)))?.readUIntBE(0, NUMBER_BYTES);
  }

  /** A document as it is stored. */
  record(number: number): string {
    return this.required('documents', numberKey(number)).toString();
  }

  vector(number: number): Buffer {
    return this.required('vectors', numberKey(number));
  }

  done(): void {
    this.#options.transaction?.done();
  }
}

export function parseRecord(record: string): StoredDocument {
  const [id, text, metadata] = JSON.parse(record);
  return { id, text, metadata };
}

export function unknownCollection(name: string): never {
  throw new WordwellError('unknown_collection', `There is no collection ${quote(name)}. Create it first.`);
}
