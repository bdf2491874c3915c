import type { Piscina } from 'piscina';
import { type ErrorData, WordwellError } from '../errors.js';
import { usableCpus } from './cpus.js';
import { builtFile } from './wasm.js';

/** A call to a function that a built file exports. */
export interface ThreadCall {
  readonly url: string;
  readonly name: string;
  readonly input: unknown;
}

export type ThreadReply = { readonly output: unknown } | { readonly error: ErrorData; readonly systemCode?: string };

let threads: number | undefined;
let pool: Promise<Piscina> | undefined;

/** Sizes the process's one pool. Its threads start when first needed, and never keep the process alive. */
export function setThreadCount(count: number): void {
  if (count === threadCount()) return;
  threads = count;
  void pool?.then((old) => old.close()).catch(() => {});
  pool = undefined;
}

export function threadCount(): number {
  threads ??= usableCpus();
  return threads;
}

/**
 * Runs `name(input)` from a built file, such as `model/neighbor-thread.js`, in the pool. Calls are taken in order and
 * cannot be interrupted, so cut long work into pieces of some tens of milliseconds and queue few at a time.
 */
export async function runInThread<Output>(file: string, name: string, input: unknown): Promise<Output> {
  pool ??= startPool();
  const reply: ThreadReply = await (await pool).run({ url: builtFile(file).href, name, input } satisfies ThreadCall);
  if ('output' in reply) return reply.output as Output;
  const { error, systemCode } = reply;
  if (systemCode) throw Object.assign(new Error(error.message), { code: systemCode });
  throw new WordwellError(error.code, error.message);
}

async function startPool(): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  return new Piscina({
    filename: builtFile('kernels/thread-entry.js').href,
    minThreads: 0,
    maxThreads: threadCount(),
    idleTimeout: Number.POSITIVE_INFINITY,
    // A thread that waits on an atomic is deaf to the message that a store has closed.
    atomics: 'disabled',
    recordTiming: false,
  });
}
