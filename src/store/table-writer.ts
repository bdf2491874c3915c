import type { Hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { open } from 'lmdb';
import type { JobOptions } from '../progress.js';
import { TABLE_OPTIONS } from './table.js';

/** Small enough that a transaction's dirty pages stay in the processor's cache until they are written. */
const BATCH_BYTES = 4 << 20;
const MAX_KEY_BYTES = 512;

export interface TableContent {
  readonly stage: string;
  readonly count: number;
  readonly valueBytes: number;
  /** Keys must ascend. */
  key(index: number): Uint8Array;
  writeValue(index: number, into: Buffer, at: number): void;
}

/** Writes an LMDB file in one sorted pass, and feeds its values to the fingerprint. */
export async function writeTable(
  path: string,
  content: TableContent,
  fingerprint: Hash,
  { onProgress, signal }: JobOptions,
): Promise<void> {
  const { stage, count, valueBytes } = content;
  const mapSize = 2 * count * (valueBytes + MAX_KEY_BYTES) + BATCH_BYTES;
  const db = open<Uint8Array, Uint8Array>({ ...TABLE_OPTIONS, path, mapSize, noSync: true });
  const batchRows = Math.ceil(BATCH_BYTES / valueBytes);
  const values = Buffer.alloc(Math.min(batchRows, count) * valueBytes);
  const append = { append: true };
  try {
    for (let start = 0; start < count; start += batchRows) {
      const end = Math.min(start + batchRows, count);
      db.transactionSync(() => {
        for (let index = start, at = 0; index < end; index++, at += valueBytes) {
          content.writeValue(index, values, at);
          const value = new Uint8Array(values.buffer, at, valueBytes);
          // Typed as void, but false when a key is out of order, and the row is then dropped.
          const added: unknown = db.putSync(content.key(index), value, append);
          if (!added) throw new Error(`Key ${index} of ${path} is out of order.`);
        }
      });
      // SHA-256 of the rows themselves would add a tenth to an import; a CRC for each batch tells models apart too.
      fingerprint.update(`${crc32(values.subarray(0, (end - start) * valueBytes))},`);
      onProgress?.({ stage, done: end, total: count });
      await nextTurn(undefined, { signal });
    }
  } finally {
    await db.close();
    rmSync(`${path}-lock`, { force: true });
  }
}
