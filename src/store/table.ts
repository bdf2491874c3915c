import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { open, type RootDatabase, type Transaction } from 'lmdb';
import { modelClosed } from '../errors.js';
import { makeScratchFolder } from '../kernels/scratch.js';

/** With 16 KiB pages, rows of 300 floats take 1.05 times their raw size. */
export const TABLE_OPTIONS = { noSubdir: true, keyEncoding: 'binary', encoding: 'binary', pageSize: 16_384 } as const;

/** lmdb's typings lack these options, without which it renews its transaction on a timer. */
interface SnapshotReader {
  getBinaryFast(key: Uint8Array, options: { transaction: Transaction }): Buffer | undefined;
}

/** One LMDB file that never changes. */
export class Table {
  readonly #db: RootDatabase<Buffer, Uint8Array>;
  readonly #snapshot: { transaction: Transaction };
  #closed = false;

  constructor(fd: number, path: string) {
    this.#db = process.platform === 'win32' ? openReadOnly(path) : openWithPrivateLock(fd);
    this.#snapshot = { transaction: this.#db.useReadTransaction() };
  }

  /** LMDB's one scratch buffer, valid until the next read of any table. Only its `length` is right. */
  get(key: Uint8Array): Buffer | undefined {
    if (this.#closed) throw modelClosed();
    return (this.#db as unknown as SnapshotReader).getBinaryFast(key, this.#snapshot);
  }

  keys(): Iterable<Uint8Array> {
    return this.#db.getKeys();
  }

  close(): Promise<void> {
    this.#closed = true;
    this.#snapshot.transaction.done();
    return this.#db.close();
  }
}

function openReadOnly(path: string): RootDatabase<Buffer, Uint8Array> {
  // Lookups are scattered, so reading ahead would only push useful pages out of a small page cache.
  const options = { ...TABLE_OPTIONS, path, readOnly: true, noReadAhead: true, maxReaders: 1024 };
  return open(options);
}

/**
 * LMDB insists on a lock file beside its data, and containers that share one block and crash each other. A file that
 * never changes needs no lock, so it is opened through a link in a private folder that is removed at once.
 */
function openWithPrivateLock(fd: number): RootDatabase<Buffer, Uint8Array> {
  const folder = makeScratchFolder();
  try {
    symlinkSync(`/dev/fd/${fd}`, join(folder, 'table'));
    return openReadOnly(join(folder, 'table'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
