// The process that `startCluster` starts.
import { AggregatorRegistry } from 'prom-client';
import { errorData, WordwellError } from '../errors.js';
import type { ToPrimary, ToWorker } from './cluster.js';
import { createLog } from './log.js';
import { type Listener, startWorker } from './worker.js';

const send = (message: ToPrimary): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));
const scrapes: ((text: string | undefined) => void)[] = [];
let listener: Promise<Listener>;

async function scrapeAll(): Promise<string> {
  send({ type: 'scrape' });
  const text = await new Promise<string | undefined>((resolve) => scrapes.push(resolve));
  if (text === undefined) throw new WordwellError('timed_out', 'A worker did not give its metrics in time.');
  return text;
}

async function start({ settings, plan }: Extract<ToWorker, { type: 'start' }>): Promise<Listener> {
  try {
    const worker = await startWorker(settings, createLog(settings.logLevel), plan);
    AggregatorRegistry.setRegistries(worker.metrics.registry);
    worker.metrics.scrape = scrapeAll;
    send({ type: 'listening', port: worker.port });
    return worker;
  } catch (error) {
    await send({ type: 'failed', error: errorData(error) });
    process.exit(1);
  }
}

// Making one is what has this worker answer the primary's calls for its metrics.
new AggregatorRegistry();
// Signals often reach the whole process group; the primary decides when workers stop.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

process.on('message', async (message: ToWorker) => {
  if (message.type === 'start') {
    listener = start(message);
  } else if (message.type === 'plan') {
    await (await listener).apply(message.plan);
    send({ type: 'applied', serial: message.serial });
  } else if (message.type === 'metrics') {
    scrapes.shift()?.(message.text);
  } else if (message.type === 'close') {
    await (await listener).close();
    process.exit(0);
  }
});
send({ type: 'hello' });
