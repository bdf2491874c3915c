import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { WordwellError } from '../errors.js';
import { DATABASE_FILE, Database, type Reader, unknownCollection } from './database.js';
import { Searcher } from './searcher.js';
import type { CollectionState } from './state.js';
import { Writer } from './writer.js';

/** What a process holds open of a data folder. Nothing is made on the disk before the first collection is. */
export class Folder {
  readonly path: string;
  readonly #writer: Writer;
  readonly #searchers = new Map<string, Searcher>();
  #database?: Database;
  #closed = false;

  constructor(path: string) {
    this.path = resolve(path);
    this.#writer = new Writer(this.path);
  }

  get exists(): boolean {
    return this.#database !== undefined || existsSync(join(this.path, DATABASE_FILE));
  }

  get writer(): Writer {
    this.#open();
    return this.#writer;
  }

  /** Every collection. This is also when what was kept for searching a deleted one is let go. */
  states(): CollectionState[] {
    const states = this.exists ? this.#read((reader) => reader.states()) : [];
    const names = new Set(states.map(({ name }) => name));
    for (const name of this.#searchers.keys()) if (!names.has(name)) this.#searchers.delete(name);
    return states;
  }

  findState(name: string): CollectionState | undefined {
    return this.exists ? this.#read((reader) => reader.findState(name)) : undefined;
  }

  state(name: string): CollectionState {
    return this.findState(name) ?? unknownCollection(name);
  }

  /** Reads from a collection as it is now. */
  read<Result>(name: string, use: (reader: Reader, state: CollectionState) => Result): Result {
    return this.exists ? this.#read((reader) => use(reader, reader.state(name))) : unknownCollection(name);
  }

  searcher(name: string): Searcher {
    const database = this.#open();
    const searcher = this.#searchers.get(name) ?? new Searcher(database, this.state(name).name);
    this.#searchers.set(name, searcher);
    return searcher;
  }

  /** Waits for the writes and searches that have begun. */
  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    await Promise.all(Array.from(this.#searchers.values(), ({ turns }) => turns.take(async () => {})));
    await this.#writer.close();
    await this.#database?.root.close();
  }

  #read<Result>(use: (reader: Reader) => Result): Result {
    const reader = this.#open().snapshot();
    try {
      return use(reader);
    } finally {
      reader.done();
    }
  }

  #open(): Database {
    if (this.#closed) throw new WordwellError('not_ready', 'The collections have been closed.');
    try {
      this.#database ??= new Database(this.path);
      return this.#database;
    } catch (cause) {
      if (cause instanceof WordwellError) throw cause;
      const problem = `Cannot keep collections in ${this.path}: ${(cause as Error).message}`;
      throw new WordwellError('damaged_store', `${problem}. Choose another folder with --data-dir.`, { cause });
    }
  }
}
