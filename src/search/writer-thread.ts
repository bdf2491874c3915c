import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { type ErrorData, errorData } from '../errors.js';
import { isDiskFull } from '../kernels/disk-full.js';
import { Database } from './database.js';
import { Edit } from './edit.js';
import { WRITES, type Writes } from './writes.js';

export type WriteCall = { readonly write: keyof Writes; readonly input: unknown } | 'close';
export type WriteReply = { readonly output: unknown } | { readonly error: ErrorData };

const port = parentPort as MessagePort;
const database = new Database(workerData);

function commit(write: keyof Writes, input: unknown): WriteReply {
  try {
    return database.root.transactionSync(() => ({ output: WRITES[write](new Edit(database), input as never) }));
  } catch (error) {
    if (!isDiskFull(error, workerData)) return { error: errorData(error) };
    return { error: { code: 'out_of_space', message: 'The disk that holds the collections is full.' } };
  }
}

port.on('message', (call: WriteCall) => {
  if (call === 'close') void database.root.close().then(() => port.close());
  else port.postMessage(commit(call.write, call.input));
});
