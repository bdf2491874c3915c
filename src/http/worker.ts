import type { AddressInfo, Socket } from 'node:net';
import type { Logger } from 'pino';
import { Catalog } from '../catalog/catalog.js';
import type { Plan } from '../catalog/plan.js';
import { errorData, WordwellError } from '../errors.js';
import { setThreadCount } from '../kernels/threads.js';
import { buildApp } from './app.js';
import { keepTicksFast } from './keep-ticks-fast.js';
import type { Metrics } from './metrics.js';
import type { WorkerSettings } from './settings.js';

const IDLE_CHECK_MS = 100;
const REOPEN_MS = 1000;

/** One listening process, or several behind one port. */
export interface Listener {
  readonly port: number;
  /** Resolves once the plan is being served. */
  apply(plan: Plan): Promise<void>;
  /** Stops listening and lets requests in flight finish. */
  close(): Promise<void>;
}

/** Listens in this process. A first plan is applied before the port opens, so a new worker answers at once. */
export async function startWorker(
  settings: WorkerSettings,
  log: Logger,
  firstPlan?: Plan,
): Promise<Listener & { metrics: Metrics }> {
  keepTicksFast();
  setThreadCount(settings.threads);
  const catalog = new Catalog(settings);
  let reopen: NodeJS.Timeout | undefined;
  let lastFailure: string | undefined;
  /** No new plan may ever come, so a model that would not open is tried until it does. */
  function onFailure(error: unknown): void {
    if (String(error) !== lastFailure) log.error(errorData(error), 'Could not open a model; trying again');
    lastFailure = String(error);
    clearTimeout(reopen);
    reopen = setTimeout(() => catalog.retry().catch(onFailure), REOPEN_MS).unref();
  }
  const apply = (plan: Plan): Promise<void> => catalog.apply(plan).catch(onFailure);
  const { app, metrics } = await buildApp(catalog, settings, log);
  metrics.watchProcess();
  if (firstPlan) await apply(firstPlan);

  const sockets = new Set<Socket>();
  app.server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));

  const { host, port } = settings;
  await app.ready();
  await app.listen({ host, port }).catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === 'EADDRINUSE' ? 'the port is in use' : cause.code;
    throw new WordwellError('invalid_request', `Cannot listen on ${host}:${port}: ${reason}. Check --host and --port.`);
  });

  /** Fastify would wait for a connection that has since been answered, and for one that never asked anything. */
  function closeIdle(): void {
    app.server.closeIdleConnections();
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  }

  async function close(): Promise<void> {
    const idle = setInterval(closeIdle, IDLE_CHECK_MS);
    const deadline = setTimeout(() => app.server.closeAllConnections(), settings.drainTimeout * 1000);
    await app.close();
    clearInterval(idle);
    clearTimeout(deadline);
    await catalog.close();
  }
  return { port: (app.server.address() as AddressInfo).port, apply, close, metrics };
}
