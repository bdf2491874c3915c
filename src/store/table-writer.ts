import type { Hash } from 'node:crypto';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { crc32 } from 'node:zlib';
import { builtFile } from '../kernels/wasm.js';
import type { JobOptions } from '../progress.js';
import { Appender, type Batch, buffersOf, type TableFile, valuesOf } from './appender.js';
import { MAX_KEY_BYTES } from './keys.js';

/** Small enough that a transaction's dirty pages stay in the processor's cache until they are written. */
const BATCH_BYTES = 4 << 20;
const MAX_BATCH_ROWS = 16_384;
/** From this size on, starting a thread that writes one batch while the next is made pays for itself. */
const THREADED_BYTES = 16 * BATCH_BYTES;

type BatchSink = Pick<Appender, 'append' | 'close'>;

export interface TableContent {
  readonly stage: string;
  readonly count: number;
  /** The length of the longest value. */
  readonly valueBytes: number;
  readonly valuesOnly?: boolean;
  /** Keys must ascend. */
  key(index: number): Uint8Array;
  /** Returns the value's length. */
  writeValue(index: number, into: Buffer, at: number): number;
}

/** Writes an LMDB file in one sorted pass, or with `valuesOnly` a plain array, and feeds the values to the fingerprint. */
export async function writeTable(
  path: string,
  content: TableContent,
  fingerprint: Hash,
  { onProgress, signal }: JobOptions,
): Promise<void> {
  const { stage, count, valueBytes, valuesOnly } = content;
  const file = { path, mapSize: 2 * count * (valueBytes + MAX_KEY_BYTES) + BATCH_BYTES };
  const toTable = (): BatchSink => (count * valueBytes >= THREADED_BYTES ? appenderThread(file) : new Appender(file));
  const appender = valuesOnly ? await arrayAppender(path) : toTable();
  let spare: Batch | undefined;
  let appending: Promise<Batch> | undefined;

  async function settle(): Promise<void> {
    spare = await appending;
    // SHA-256 of the rows themselves would add a tenth to an import; a CRC for each batch tells models apart too.
    if (spare) fingerprint.update(`${spare.checksum},`);
  }

  try {
    for (let start = 0; start < count; ) {
      await nextTurn(undefined, { signal });
      const batch = spare ?? emptyBatch(Math.min(MAX_BATCH_ROWS, count), valueBytes);
      fillBatch(batch, content, start);
      start += batch.count;
      await settle();
      appending = appender.append(batch);
      appending.catch(() => {}); // Thrown when it is settled.
      onProgress?.({ stage, done: start, total: count });
    }
    await settle();
  } finally {
    await appender.close();
  }
}

function emptyBatch(rows: number, valueBytes: number): Batch {
  const keys = new Uint8Array(rows * MAX_KEY_BYTES);
  const values = new Uint8Array(Math.min(rows * valueBytes, BATCH_BYTES + valueBytes));
  return { count: 0, keys, keyEnds: new Uint32Array(rows), values, valueEnds: new Uint32Array(rows) };
}

function fillBatch(batch: Batch, content: TableContent, start: number): void {
  const values = Buffer.from(batch.values.buffer);
  const rows = Math.min(batch.keyEnds.length, content.count - start);
  for (let row = 0, keyEnd = 0, valueEnd = 0; row < rows && valueEnd < BATCH_BYTES; batch.count = ++row) {
    for (const byte of content.key(start + row)) batch.keys[keyEnd++] = byte;
    batch.keyEnds[row] = keyEnd;
    valueEnd += content.writeValue(start + row, values, valueEnd);
    batch.valueEnds[row] = valueEnd;
  }
}

async function arrayAppender(path: string): Promise<BatchSink> {
  const file = await open(path, 'wx');
  return {
    async append(batch: Batch): Promise<Batch> {
      const values = valuesOf(batch);
      const [, checksum] = await Promise.all([file.appendFile(values), crc32(values)]);
      return { ...batch, checksum };
    },
    close: () => file.close(),
  };
}

function appenderThread(file: TableFile): BatchSink {
  const thread = new Worker(builtFile('store/appender-thread.js'), { workerData: file, execArgv: [] });
  const exited = new Promise((resolve) => thread.once('exit', resolve));
  return {
    async append(batch: Batch): Promise<Batch> {
      thread.postMessage(batch, buffersOf(batch));
      const [answer] = await once(thread, 'message');
      if (answer instanceof Error) throw answer;
      return answer;
    },
    async close(): Promise<void> {
      thread.postMessage(null);
      await exited;
    },
  };
}
