// Runs an `Appender` for `writeTable`: a batch is answered with the batch, and null closes the file.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Appender, type Batch, buffersOf } from './appender.js';

const port = parentPort as MessagePort;
const appender = new Appender(workerData);

port.on('message', async (batch: Batch | null) => {
  try {
    if (batch) port.postMessage(await appender.append(batch), buffersOf(batch));
    else await appender.close().finally(() => port.close());
  } catch (error) {
    port.postMessage(error);
  }
});
