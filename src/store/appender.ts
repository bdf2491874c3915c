import { rmSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { open, type RootDatabase } from 'lmdb';
import { TABLE_OPTIONS } from './table.js';

/** Rows for one transaction, keys ascending. */
export interface Batch {
  count: number;
  readonly keys: Uint8Array<ArrayBuffer>;
  readonly keyEnds: Uint32Array<ArrayBuffer>;
  readonly values: Uint8Array<ArrayBuffer>;
  readonly valueEnds: Uint32Array<ArrayBuffer>;
  /** The CRC of the values, once they are appended. */
  checksum?: number;
}

export interface TableFile {
  readonly path: string;
  readonly mapSize: number;
}

export const buffersOf = ({ keys, keyEnds, values, valueEnds }: Batch): ArrayBuffer[] => [
  keys.buffer,
  keyEnds.buffer,
  values.buffer,
  valueEnds.buffer,
];

export const valuesOf = ({ count, values, valueEnds }: Batch): Uint8Array => values.subarray(0, valueEnds[count - 1]);

/** Appends batches to a new LMDB file. */
export class Appender {
  readonly #db: RootDatabase<Uint8Array, Uint8Array>;

  constructor(readonly file: TableFile) {
    this.#db = open({ ...TABLE_OPTIONS, path: file.path, mapSize: file.mapSize, noSync: true });
  }

  /** Hands the batch back to be filled again. */
  async append(batch: Batch): Promise<Batch> {
    const { count, keys, keyEnds, values, valueEnds } = batch;
    const options = { append: true };
    this.#db.transactionSync(() => {
      for (
        let row = 0, keyStart = 0, valueStart = 0;
        row < count;
        keyStart = keyEnds[row], valueStart = valueEnds[row++]
      ) {
        const key = new Uint8Array(keys.buffer, keyStart, keyEnds[row] - keyStart);
        const value = new Uint8Array(values.buffer, valueStart, valueEnds[row] - valueStart);
        // Typed as void, but false when a key is out of order, and the row is then dropped.
        const added: unknown = this.#db.putSync(key, value, options);
        if (!added) throw new Error(`A key of ${this.file.path} is out of order.`);
      }
    });
    return { ...batch, checksum: crc32(valuesOf(batch)) };
  }

  async close(): Promise<void> {
    await this.#db.close();
    rmSync(`${this.file.path}-lock`, { force: true });
  }
}
