import { statfsSync } from 'node:fs';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { type ErrorData, errorData } from '../errors.js';
import { Database } from './database.js';
import { Edit } from './edit.js';
import { WRITES, type Writes } from './writes.js';

export type WriteCall = { readonly write: keyof Writes; readonly input: unknown } | 'close';
export type WriteReply = { readonly output: unknown } | { readonly error: ErrorData };

const port = parentPort as MessagePort;
const database = new Database(workerData);

/** LMDB reports a write that was cut short as an I/O error. */
function isDiskFull(message: string): boolean {
  if (/No space left|quota exceeded|File too large/i.test(message)) return true;
  const { bavail, bsize } = statfsSync(workerData);
  return /Input\/output error/.test(message) && bavail * bsize < 2 ** 20;
}

function commit(write: keyof Writes, input: unknown): WriteReply {
  try {
    return database.root.transactionSync(() => ({ output: WRITES[write](new Edit(database), input as never) }));
  } catch (error) {
    if (!isDiskFull(String(error))) return { error: errorData(error) };
    return { error: { code: 'out_of_space', message: 'The disk that holds the collections is full.' } };
  }
}

port.on('message', (call: WriteCall) => {
  if (call === 'close') void database.root.close().then(() => port.close());
  else port.postMessage(commit(call.write, call.input));
});
