import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { WordwellError } from '../errors.js';
import { Turns } from '../kernels/turns.js';
import { builtFile } from '../kernels/wasm.js';
import type { WriteCall, WriteReply } from './writer-thread.js';
import type { Writes } from './writes.js';

/**
 * Writes on a thread of its own, since a write indexes text, waits for other processes and then waits for the disk.
 * In the shared pool, that would hold up neighbour searches.
 */
export class Writer {
  readonly #turns = new Turns();
  #thread?: Worker;

  constructor(readonly folder: string) {}

  /** Resolves once the change is on the disk. The signal can stop it only before its turn. */
  run<Write extends keyof Writes>(
    write: Write,
    input: Parameters<Writes[Write]>[1],
    signal?: AbortSignal,
  ): Promise<ReturnType<Writes[Write]>> {
    return this.#turns.take(async () => {
      signal?.throwIfAborted();
      const [reply] = (await this.#ask({ write, input }, 'message')) as [WriteReply];
      if ('error' in reply) throw new WordwellError(reply.error.code, reply.error.message);
      return reply.output as ReturnType<Writes[Write]>;
    });
  }

  close(): Promise<unknown> {
    return this.#turns.take(async () => this.#thread && this.#ask('close', 'exit'));
  }

  async #ask(call: WriteCall, answer: 'message' | 'exit'): Promise<unknown[]> {
    this.#thread ??= new Worker(builtFile('search/writer-thread.js'), { workerData: this.folder, execArgv: [] });
    const thread = this.#thread;
    thread.ref();
    thread.postMessage(call);
    try {
      return await once(thread, answer);
    } catch (error) {
      this.#thread = undefined;
      throw error;
    } finally {
      thread.unref();
    }
  }
}
