// The process that `importInChild` starts.
import { setPriority } from 'node:os';
import { errorData } from '../errors.js';
import type { ChildMessage } from './import-in-child.js';
import { importModel } from './import-model.js';

/** Requests to the models that are serving meanwhile come first. */
const NICENESS = 10;

const send = (message: ChildMessage): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));
const orphaned = new AbortController();
process.on('disconnect', () => orphaned.abort());
// Ctrl-C reaches the whole process group, and the server decides what it means.
process.on('SIGINT', () => {});

try {
  setPriority(NICENESS);
} catch {
  // It is nicer than that already.
}

const [file, target] = process.argv.slice(2);
try {
  await importModel(file, target, { signal: orphaned.signal, onProgress: (progress) => send({ progress }) });
} catch (error) {
  await send({ error: errorData(error) });
}
process.exit();
