import { fork } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { type ErrorData, WordwellError } from '../errors.js';
import { builtFile } from '../kernels/wasm.js';
import type { JobOptions, Progress } from '../progress.js';
import { sweepWorkspaces } from '../store/atomic-folder.js';

export type ChildMessage = { readonly progress: Progress } | { readonly error: ErrorData };

/**
 * Imports in another process. That keeps the server answering, hands the memory back afterwards, and contains the
 * SIGBUS that comes when someone overwrites a mapped file.
 */
export async function importInChild(file: string, target: string, { onProgress, signal }: JobOptions): Promise<void> {
  signal?.throwIfAborted();
  const child = fork(builtFile('catalog/import-child.js'), [file, target], { execArgv: [] });
  const stop = (): void => void child.kill('SIGKILL');
  let failure: ErrorData | undefined;
  signal?.addEventListener('abort', stop);
  child.on('message', (message: ChildMessage) => {
    if ('error' in message) failure = message.error;
    else onProgress?.(message.progress);
  });
  const [status, killedBy] = await once(child, 'close').finally(() => signal?.removeEventListener('abort', stop));
  if (failure) throw new WordwellError(failure.code, failure.message);
  if (status === 0) return;
  sweepWorkspaces(dirname(target));
  signal?.throwIfAborted();
  const cause = killedBy === 'SIGBUS' ? 'the file was overwritten meanwhile' : `it ended with ${killedBy ?? status}`;
  throw new WordwellError('internal_error', `The import of ${file} stopped: ${cause}.`);
}
