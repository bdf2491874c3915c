import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Logger } from 'pino';
import { AggregatorRegistry } from 'prom-client';
import type { Plan } from '../catalog/plan.js';
import { type ErrorData, WordwellError } from '../errors.js';
import { builtFile } from '../kernels/wasm.js';
import type { WorkerSettings } from './settings.js';
import type { Listener } from './worker.js';

const RESTART_AFTER_FAILED_START_MS = 1000;

export type ToWorker =
  | { readonly type: 'start'; readonly settings: WorkerSettings; readonly plan?: Plan }
  | { readonly type: 'plan'; readonly plan: Plan; readonly serial: number }
  | { readonly type: 'metrics'; readonly text?: string }
  | { readonly type: 'close' };

export type ToPrimary =
  | { readonly type: 'hello' }
  | { readonly type: 'listening'; readonly port: number }
  | { readonly type: 'failed'; readonly error: ErrorData }
  | { readonly type: 'applied'; readonly serial: number }
  | { readonly type: 'scrape' };

/** Runs workers behind one port and replaces any that dies. Models are mapped files, so all share one copy. */
export async function startCluster(count: number, settings: WorkerSettings, log: Logger): Promise<Listener> {
  cluster.setupPrimary({ exec: fileURLToPath(builtFile('http/cluster-worker.js')), args: [] });
  const aggregator = new AggregatorRegistry();
  /** The workers that have been sent their settings. */
  const started = new Set<Worker>();
  let plan: Plan | undefined;
  let serial = 0;
  let running = false;

  const send = (worker: Worker, message: ToWorker): void => void worker.send(message, () => {});

  function fork(): Promise<number> {
    const worker = cluster.fork().on('error', () => {}); // A broken channel means it is exiting, which is handled.
    let listened = false;
    return new Promise((resolve, reject) => {
      worker.on('message', async (message: ToPrimary) => {
        if (message.type === 'hello') {
          started.add(worker);
          send(worker, { type: 'start', settings, plan });
        } else if (message.type === 'listening') {
          listened = true;
          resolve(message.port);
        } else if (message.type === 'failed') {
          reject(new WordwellError(message.error.code, message.error.message));
        } else if (message.type === 'scrape') {
          send(worker, { type: 'metrics', text: await aggregator.clusterMetrics().catch(() => undefined) });
        }
      });
      worker.once('exit', (status, signal) => {
        started.delete(worker);
        reject(new Error(`A worker ended with ${signal ?? status} while starting.`));
        if (!running) return;
        log.error({ worker: worker.process.pid, status, signal }, 'A worker died; starting another');
        const replace = (): unknown => running && fork().catch((error: Error) => log.error(error.message));
        setTimeout(replace, listened ? 0 : RESTART_AFTER_FAILED_START_MS).unref();
      });
    });
  }

  async function apply(next: Plan): Promise<void> {
    plan = next;
    const sent = ++serial;
    await Promise.all(
      Array.from(started, (worker) => {
        send(worker, { type: 'plan', plan: next, serial: sent });
        return applied(worker, sent);
      }),
    );
  }

  async function close(): Promise<void> {
    running = false;
    const workers = Object.values(cluster.workers ?? {}).filter((worker) => worker && !worker.isDead()) as Worker[];
    for (const worker of workers) {
      if (started.has(worker)) send(worker, { type: 'close' });
      else worker.process.kill('SIGKILL');
    }
    await Promise.all(workers.map((worker) => once(worker.process, 'exit')));
  }

  try {
    const [port] = await Promise.all(Array.from({ length: count }, fork));
    running = true;
    return { port, apply, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function applied(worker: Worker, serial: number): Promise<void> {
  return new Promise((resolve) => {
    function onMessage(message: ToPrimary): void {
      if (message.type === 'applied' && message.serial >= serial) finish();
    }
    function finish(): void {
      worker.off('message', onMessage).off('exit', finish);
      resolve();
    }
    worker.setMaxListeners(0).on('message', onMessage).on('exit', finish);
  });
}
