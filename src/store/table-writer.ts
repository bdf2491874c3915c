import type { Hash } from 'node:crypto';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { builtFile } from '../kernels/wasm.js';
import type { JobOptions } from '../progress.js';
import { Appender, type Batch, buffersOf, type TableFile } from './appender.js';
import { MAX_KEY_BYTES } from './keys.js';

/** Small enough that a transaction's dirty pages stay in the processor's cache until they are written. */
const BATCH_BYTES = 4 << 20;
const MAX_BATCH_ROWS = 16_384;
/** From this size on, starting a thread that writes one batch while the next is made pays for itself. */
const THREADED_BYTES = 16 * BATCH_BYTES;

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
  const file = { path, valueBytes, mapSize: 2 * count * (valueBytes + MAX_KEY_BYTES) + BATCH_BYTES };
  const appender = count * valueBytes >= THREADED_BYTES ? appenderThread(file) : new Appender(file);
  const batchRows = Math.min(Math.ceil(BATCH_BYTES / valueBytes), MAX_BATCH_ROWS, count);
  let spare: Batch | undefined;
  let appending: Promise<Batch> | undefined;

  async function settle(): Promise<void> {
    spare = await appending;
    // SHA-256 of the rows themselves would add a tenth to an import; a CRC for each batch tells models apart too.
    if (spare) fingerprint.update(`${spare.checksum},`);
  }

  try {
    for (let start = 0; start < count; start += batchRows) {
      await nextTurn(undefined, { signal });
      const batch = spare ?? emptyBatch(batchRows, valueBytes);
      fillBatch(batch, content, start, Math.min(start + batchRows, count));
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
  return { count: 0, keys, keyEnds: new Uint32Array(rows), values: new Uint8Array(rows * valueBytes) };
}

function fillBatch(batch: Batch, content: TableContent, start: number, end: number): void {
  const values = Buffer.from(batch.values.buffer);
  batch.count = end - start;
  for (let row = 0, keyEnd = 0; row < batch.count; row++) {
    for (const byte of content.key(start + row)) batch.keys[keyEnd++] = byte;
    batch.keyEnds[row] = keyEnd;
    content.writeValue(start + row, values, row * content.valueBytes);
  }
}

function appenderThread(file: TableFile): Pick<Appender, 'append' | 'close'> {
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
