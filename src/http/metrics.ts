import type { FastifyBaseLogger, FastifyInstance, onSendHookHandler } from 'fastify';
import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { Catalog } from '../catalog/catalog.js';
import { Latency } from './latency.js';
import type { Queue } from './queue.js';

/** How many words were known, composed from n-grams, or missed. */
export type WordCounts = Record<'vocabulary' | 'subwords' | 'none', number>;

/** One worker's Prometheus metrics. Labels are routes, statuses and model names, never a user's words. */
export class Metrics {
  readonly registry = new Registry();
  readonly latency = new Latency(this.registry);
  /** Gives the text for `/metrics`. With several workers it is replaced by one that sums them. */
  scrape = (): Promise<string> => this.registry.metrics();
  readonly #words = new Map<string, WordCounts>();

  constructor(catalog: Catalog, queue: Queue) {
    const registers = [this.registry];
    const words = new Counter({
      name: 'wordwell_words_total',
      help: 'Words looked up, by where their vector came from',
      labelNames: ['model', 'source'],
      registers,
      collect: (): void => {
        for (const [model, counts] of this.#words) {
          for (const [source, count] of Object.entries(counts)) words.inc({ model, source }, count);
          Object.assign(counts, { vocabulary: 0, subwords: 0, none: 0 });
        }
      },
    });
    const gauge = (name: string, help: string, read: () => number): void => {
      const metric: Gauge = new Gauge({ name, help, registers, collect: () => metric.set(read()) });
    };
    gauge('wordwell_queue_depth', 'Long requests in progress', () => queue.depth);
    gauge('wordwell_queue_bytes', 'Bytes of bodies and replies in progress', () => queue.bytes);
    const models: Gauge = new Gauge({
      name: 'wordwell_model_workers',
      help: 'Workers serving each version of each model',
      labelNames: ['model', 'fingerprint'],
      registers,
      collect(): void {
        models.reset();
        for (const { name, fingerprint } of catalog.models) models.set({ model: name, fingerprint }, 1);
      },
    });
  }

  /** Plain counters to add to: a labelled increment for every word would cost more than its lookup. */
  wordsOf(model: string): WordCounts {
    let counts = this.#words.get(model);
    if (!counts) {
      counts = { vocabulary: 0, subwords: 0, none: 0 };
      this.#words.set(model, counts);
    }
    return counts;
  }

  /** Adds memory, CPU and event-loop figures. They watch the whole process, so only a server asks for them. */
  watchProcess(): void {
    collectDefaultMetrics({ register: this.registry });
  }

  /**
   * Times every route until its reply is handed to the socket, and logs it at the debug level. An `onResponse` hook
   * would add listeners to each reply, which cost as much as a lookup.
   */
  observe(app: FastifyInstance, log: FastifyBaseLogger): void {
    const { latency } = this;
    const logsRequests = log.level === 'debug';
    const timing =
      (route: string): onSendHookHandler =>
      ({ method, arrivedAt }, { statusCode: status }, payload, done) => {
        const milliseconds = performance.now() - arrivedAt;
        latency.observe(method, route, status, milliseconds / 1000);
        if (logsRequests) log.debug({ method, route, status, milliseconds }, 'Answered a request');
        done(null, payload);
      };
    app.decorateRequest('arrivedAt', 0);
    app.addHook('onRequest', (request, _reply, done) => {
      request.arrivedAt = performance.now();
      done();
    });
    app.addHook('onRoute', (route) => {
      route.onSend = [route.onSend ?? [], timing(route.url)].flat();
    });
  }
}
