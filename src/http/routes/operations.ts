import { z } from 'zod';
import { ERROR_TITLES } from '../../errors.js';
import type { Routes } from '../context.js';
import { PROBLEMS } from '../schemas/common.js';
import { HealthReply, ReadyReply } from '../schemas/models.js';

export const operationRoutes: Routes = async (app, { catalog, settings, metrics }) => {
  app.get('/healthz', {
    config: { public: true },
    schema: { operationId: 'checkAlive', tags: ['Operations'], summary: 'Liveness', response: { 200: HealthReply } },
    handler: async () => ({ status: 'alive' as const }),
  });

  app.get('/readyz', {
    config: { public: true },
    schema: {
      operationId: 'checkReady',
      tags: ['Operations'],
      summary: 'Readiness, with the progress of an import',
      response: { 200: ReadyReply, 503: ReadyReply },
    },
    async handler(_request, reply) {
      const { complete, plan, failures } = catalog;
      const problems = [...plan.problems, ...failures].map(({ model, code }) => ({
        model,
        code,
        title: ERROR_TITLES[code],
      }));
      reply.code(catalog.ready ? 200 : 503);
      return {
        status: catalog.ready ? ('ready' as const) : complete ? ('empty' as const) : ('loading' as const),
        importing: plan.importing,
        // This route takes no key.
        problems: problems.length > 0 && settings.apiKeys.length === 0 ? problems : undefined,
      };
    },
  });

  app.get('/metrics', {
    schema: {
      operationId: 'getMetrics',
      tags: ['Operations'],
      summary: 'Prometheus metrics, summed over workers',
      response: { 200: { description: 'Metrics', content: { 'text/plain': { schema: z.string() } } }, ...PROBLEMS },
    },
    async handler(_request, reply) {
      reply.type(metrics.registry.contentType);
      return metrics.scrape();
    },
  });
};
