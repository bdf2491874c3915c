// The process that `startCluster` starts.
import { errorData } from '../errors.js';
import type { ToPrimary, ToWorker } from './cluster.js';
import { createLog } from './log.js';
import { startWorker } from './worker.js';

const send = (message: ToPrimary): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));
const scrapes: ((text: string) => void)[] = [];
let listener: ReturnType<typeof startWorker>;

function scrapeAll(): Promise<string> {
  send({ type: 'scrape' });
  return new Promise((resolve) => scrapes.push(resolve));
}

async function start({ settings, plan }: Extract<ToWorker, { type: 'start' }>): ReturnType<typeof startWorker> {
  try {
    const worker = await startWorker(settings, createLog(settings.logLevel), plan);
    worker.metrics.scrape = scrapeAll;
    send({ type: 'listening', port: worker.port });
    return worker;
  } catch (error) {
    await send({ type: 'failed', error: errorData(error) });
    process.exit(1);
  }
}

// Signals often reach the whole process group; the primary decides when workers stop.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

process.on('message', async (message: ToWorker) => {
  if (message.type === 'start') {
    listener = start(message);
  } else if (message.type === 'plan') {
    await (await listener).apply(message.plan);
    send({ type: 'done', serial: message.serial });
  } else if (message.type === 'measure') {
    const snapshot = await (await listener).metrics.registry.getMetricsAsJSON();
    send({ type: 'done', serial: message.serial, snapshot });
  } else if (message.type === 'metrics') {
    scrapes.shift()?.(message.text);
  } else if (message.type === 'close') {
    await (await listener).close();
    process.exit(0);
  }
});
send({ type: 'hello' });
