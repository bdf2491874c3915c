import type { FastifyBaseLogger, FastifyReply } from 'fastify';
import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Catalog } from '../catalog/catalog.js';
import type { Abilities, Served } from '../catalog/served.js';
import type { Metrics } from './metrics.js';
import type { Queue } from './queue.js';
import type { Problem } from './schemas/common.js';
import type { AppSettings } from './settings.js';

/** What a route module is given. */
export interface Context {
  readonly catalog: Catalog;
  readonly settings: AppSettings;
  readonly queue: Queue;
  readonly metrics: Metrics;
  readonly log: FastifyBaseLogger;
  /** Picks the model that answers a request, and names it in the reply's headers. */
  pick<A extends keyof Abilities>(
    reply: FastifyReply,
    ability: A,
    name: string | undefined,
  ): Served & Pick<Abilities, A>;
}

export type Routes = FastifyPluginAsyncZod<Context>;

declare module 'fastify' {
  interface FastifyRequest {
    /** From `performance.now()`. */
    arrivedAt: number;
  }

  interface FastifyContextConfig {
    /** Needs no API key: a probe or a static page. */
    public?: boolean;
    /** The reply depends on the URL and the model alone, so the model's fingerprint is its ETag. */
    cacheable?: boolean;
    /** Calls `requireUtf8Query` itself, and only when it must, since a hook would slow every lookup. */
    checksEncoding?: boolean;
    /** Turns a problem into the error that another service's clients expect. */
    errorShape?: (problem: Problem) => { status: number; body: unknown };
  }
}
