import type { z } from 'zod';
import { ABILITY_NAMES, type Served } from '../../catalog/served.js';
import type { Routes } from '../context.js';
import { PROBLEMS } from '../schemas/common.js';
import { ModelParams, ModelReply, ModelsReply } from '../schemas/models.js';

export const modelRoutes: Routes = async (app, { catalog }) => {
  const describe = (served: Served): z.infer<typeof ModelReply> => ({
    id: served.name,
    object: 'model',
    owned_by: 'wordwell',
    aliases: catalog.aliasesOf(served.name),
    abilities: Object.keys(ABILITY_NAMES).filter((ability) => served[ability as keyof Served]),
    ...served.info,
    created: Math.floor(Date.parse(served.info.created) / 1000),
  });

  app.get('/v1/models', {
    schema: {
      operationId: 'listModels',
      tags: ['Models'],
      summary: 'List the models',
      response: { 200: ModelsReply, ...PROBLEMS },
    },
    handler: async () => ({ object: 'list' as const, data: catalog.models.map(describe) }),
  });

  app.get('/v1/models/:name', {
    schema: {
      operationId: 'getModel',
      tags: ['Models'],
      summary: 'Describe a model',
      params: ModelParams,
      response: { 200: ModelReply, ...PROBLEMS },
    },
    handler: async ({ params }) => describe(catalog.named(params.name)),
  });
};
