import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Logger } from 'pino';
import type { Plan } from '../catalog/plan.js';
import { type ErrorData, WordwellError } from '../errors.js';
import { builtFile } from '../kernels/wasm.js';
import { ClusterMetrics, type Snapshot } from './cluster-metrics.js';
import type { WorkerSettings } from './settings.js';
import type { Listener } from './worker.js';

const RESTART_AFTER_FAILED_START_MS = 1000;
/** A worker that takes longer to give its metrics is counted as it was last time. */
const SCRAPE_WAIT_MS = 5000;

export type ToWorker =
  | { readonly type: 'start'; readonly settings: WorkerSettings; readonly plan?: Plan }
  | { readonly type: 'plan'; readonly plan: Plan; readonly serial: number }
  | { readonly type: 'measure'; readonly serial: number }
  | { readonly type: 'metrics'; readonly text: string }
  | { readonly type: 'close' };

type Request = Extract<ToWorker, { serial: number }>;

export type ToPrimary =
  | { readonly type: 'hello' }
  | { readonly type: 'listening'; readonly port: number }
  | { readonly type: 'failed'; readonly error: ErrorData }
  | { readonly type: 'done'; readonly serial: number; readonly snapshot?: Snapshot }
  | { readonly type: 'scrape' };

/** Runs workers behind one port and replaces any that dies. Models are mapped files, so all share one copy. */
export async function startCluster(count: number, settings: WorkerSettings, log: Logger): Promise<Listener> {
  cluster.setupPrimary({ exec: fileURLToPath(builtFile('http/cluster-worker.js')), args: [] });
  const metrics = new ClusterMetrics();
  /** The workers that have been sent their settings. */
  const started = new Set<Worker>();
  let plan: Plan | undefined;
  let serial = 0;
  let running = false;

  function fork(): Promise<number> {
    const worker = cluster.fork().on('error', () => {}); // A broken channel means it is exiting, which is handled.
    closeUndeliveredAtExit(worker);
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
          await Promise.race([askAll({ type: 'measure', serial: ++serial }), sleep(SCRAPE_WAIT_MS, 0, { ref: false })]);
          send(worker, { type: 'metrics', text: await metrics.text() });
        } else if (message.snapshot && started.has(worker)) {
          metrics.record(worker.id, message.snapshot);
        }
      });
      worker.once('exit', (status, signal) => {
        started.delete(worker);
        metrics.retire(worker.id);
        reject(new Error(`A worker ended with ${signal ?? status} while starting.`));
        if (!running) return;
        log.error({ worker: worker.process.pid, status, signal }, 'A worker died; starting another');
        const replace = (): unknown => running && fork().catch((error: Error) => log.error(error.message));
        setTimeout(replace, listened ? 0 : RESTART_AFTER_FAILED_START_MS).unref();
      });
    });
  }

  async function askAll(request: Request): Promise<void> {
    await Promise.all(Array.from(started, (worker) => ask(worker, request)));
  }

  function apply(next: Plan): Promise<void> {
    plan = next;
    return askAll({ type: 'plan', plan, serial: ++serial });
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

function send(worker: Worker, message: ToWorker): void {
  worker.send(message, () => {});
}

/** Resolves once the worker has done it, or has died. */
function ask(worker: Worker, request: Request): Promise<void> {
  send(worker, request);
  return new Promise((resolve) => {
    function onMessage(message: ToPrimary): void {
      if (message.type === 'done' && message.serial === request.serial) finish();
    }
    function finish(): void {
      worker.off('message', onMessage).off('exit', finish);
      resolve();
    }
    worker.setMaxListeners(0).on('message', onMessage).on('exit', finish);
  });
}

/** Node holds on to a connection that it was handing to a worker which died, and its client would wait for ever. */
function closeUndeliveredAtExit({ process: child }: Worker): void {
  const original = child.send;
  let last: { close(): void } | undefined;
  child.send = (...args: unknown[]): boolean => {
    if ((args[0] as { act?: string }).act === 'newconn') last = args[1] as typeof last;
    return Reflect.apply(original, child, args);
  };
  child.once('exit', () => last?.close());
}
