import type { z } from 'zod';
import { embeddingAt } from '../../model/embedder.js';
import { VERSION } from '../../version.js';
import type { Routes } from '../context.js';
import { embedTexts, requireReady } from '../embed-texts.js';
import { JsonWriter } from '../json-writer.js';
import type { Problem } from '../schemas/common.js';
import { ModelQuery, NoContent, TeiBody, TeiError, TeiInfo, TeiReply } from '../schemas/embeddings.js';

const ERRORS = { '4xx': TeiError, '5xx': TeiError };
const tags = ['Text Embeddings Inference'];

export const teiRoutes: Routes = async (app, context) => {
  const { catalog, settings } = context;

  app.post('/embed', {
    config: { errorShape },
    schema: {
      operationId: 'teiEmbed',
      tags,
      summary: "Embed texts, as TEI's clients ask",
      querystring: ModelQuery,
      body: TeiBody,
      response: { 200: TeiReply, ...ERRORS },
    },
    async handler({ body: { inputs, dimensions }, query: { model } }, reply) {
      const texts = typeof inputs === 'string' ? [inputs] : inputs;
      const embeddings = await embedTexts(context, reply, { texts, field: 'inputs', model, dimensions });
      const json = new JsonWriter(reply, embeddings.vectors.length);
      for (const index of texts.keys()) json.raw(index === 0 ? '[' : ',').vector(embeddingAt(embeddings, index));
      return json.raw(']').finish();
    },
  });

  app.get('/info', {
    config: { errorShape },
    schema: {
      operationId: 'teiInfo',
      tags,
      summary: 'Describe the model and the limits',
      querystring: ModelQuery,
      response: { 200: TeiInfo, ...ERRORS },
    },
    async handler({ query }) {
      const { name, fingerprint } = catalog.pick('embedder', query.model);
      return {
        model_id: name,
        model_sha: fingerprint,
        model_dtype: 'float32' as const,
        model_type: { embedding: { pooling: 'mean' as const } },
        // Only the body's size limits the tokens, and none is shorter than a byte.
        max_input_length: settings.maxBodyBytes,
        max_batch_tokens: settings.maxBodyBytes,
        max_client_batch_size: settings.maxTexts,
        max_concurrent_requests: settings.maxQueue,
        auto_truncate: false,
        tokenization_workers: 1,
        version: VERSION,
      };
    },
  });

  app.get('/health', {
    config: { public: true, errorShape },
    schema: { operationId: 'teiHealth', tags, summary: 'Readiness', response: { 200: NoContent, ...ERRORS } },
    async handler(_request, reply) {
      requireReady(catalog);
      return reply.send(null);
    },
  });
};

function errorShape({ status, code, detail }: Problem): { status: number; body: z.infer<typeof TeiError> } {
  if (code === 'overloaded') return { status: 429, body: { error: detail, error_type: 'Overloaded' } };
  const error_type = code === 'not_ready' ? 'Unhealthy' : status >= 500 ? 'Backend' : 'Validation';
  return { status: status === 400 ? 422 : status, body: { error: detail, error_type } };
}
