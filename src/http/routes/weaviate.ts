import type { z } from 'zod';
import { VERSION } from '../../version.js';
import type { Routes } from '../context.js';
import { embedTexts, requireReady } from '../embed-texts.js';
import { JsonWriter } from '../json-writer.js';
import type { Problem } from '../schemas/common.js';
import {
  ModelQuery,
  NoContent,
  WeaviateBody,
  WeaviateError,
  WeaviateMeta,
  WeaviateReply,
} from '../schemas/embeddings.js';

const ERRORS = { '4xx': WeaviateError, '5xx': WeaviateError };
const tags = ['Weaviate'];

export const weaviateRoutes: Routes = async (app, context) => {
  const { catalog } = context;

  app.post('/vectors', {
    config: { errorShape },
    schema: {
      operationId: 'weaviateVectorize',
      tags,
      summary: "Embed a text, as Weaviate's text2vec-transformers module asks",
      querystring: ModelQuery,
      body: WeaviateBody,
      response: { 200: WeaviateReply, ...ERRORS },
    },
    async handler({ body: { text }, query: { model } }, reply) {
      const { vectors, empty } = await embedTexts(context, reply, { texts: [text], field: 'text', model });
      // The reference server says `dim`, and the client reads `dims`.
      const head = { text, dim: vectors.length, dims: vectors.length, empty: empty.length > 0 || undefined };
      const json = new JsonWriter(reply, vectors.length).raw(`${JSON.stringify(head).slice(0, -1)},"vector":`);
      return json.vector(vectors).raw('}').finish();
    },
  });

  app.get('/meta', {
    config: { errorShape },
    schema: {
      operationId: 'weaviateMeta',
      tags,
      summary: 'Describe the model',
      querystring: ModelQuery,
      response: { 200: WeaviateMeta, ...ERRORS },
    },
    async handler({ query }) {
      const { name, fingerprint, embedder } = catalog.pick('embedder', query.model);
      return { model: { name, fingerprint, dimensions: embedder.dimensions }, version: VERSION };
    },
  });

  app.get('/.well-known/live', {
    config: { public: true },
    schema: { operationId: 'weaviateLive', tags, summary: 'Liveness', response: { 204: NoContent } },
    handler: async (_request, reply) => reply.code(204).send(null),
  });

  app.get('/.well-known/ready', {
    config: { public: true, errorShape },
    schema: { operationId: 'weaviateReady', tags, summary: 'Readiness', response: { 204: NoContent, ...ERRORS } },
    async handler(_request, reply) {
      requireReady(catalog);
      return reply.code(204).send(null);
    },
  });
};

function errorShape({ status, detail }: Problem): { status: number; body: z.infer<typeof WeaviateError> } {
  return { status, body: { error: detail } };
}
