import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import { WordwellError } from '../../errors.js';
import { type Embeddings, embeddingAt } from '../../model/embedder.js';
import { decodeTokenIds } from '../../text/token-ids.js';
import type { Context, Routes } from '../context.js';
import { embedTexts } from '../embed-texts.js';
import { JsonWriter } from '../json-writer.js';
import { checkLimit } from '../limits.js';
import type { Problem } from '../schemas/common.js';
import { EmbeddingsBody, EmbeddingsReply, ModelQuery, OpenAiError } from '../schemas/embeddings.js';

type Body = z.infer<typeof EmbeddingsBody>;

export const openAiRoutes: Routes = async (app, context) => {
  app.post('/v1/embeddings', {
    config: { errorShape },
    schema: {
      operationId: 'createEmbeddings',
      tags: ['Texts'],
      summary: "Embed texts, as OpenAI's clients ask",
      querystring: ModelQuery,
      body: EmbeddingsBody,
      response: { 200: EmbeddingsReply, '4xx': OpenAiError, '5xx': OpenAiError },
    },
    async handler({ body, query }, reply) {
      const { input, dimensions, pooling } = body;
      const model = body.model ?? query.model;
      if (query.model !== undefined && query.model !== model) {
        throw new WordwellError('invalid_request', 'model: the query names one and the body another. Give one.');
      }
      const items = typeof input === 'string' || typeof input[0] === 'number' ? [input] : input;
      checkLimit(context.settings, 'maxTexts', items.length, 'input');
      const texts = Array.isArray(items[0]) ? await decode(context, reply, items as number[][]) : (items as string[]);
      const embeddings = await embedTexts(context, reply, { texts, field: 'input', model, dimensions, pooling });
      return writeList(reply, embeddings, body);
    },
  });
};

/** Token ids may stand for no more text than a body could hold. */
function decode({ queue, settings }: Context, reply: FastifyReply, lists: number[][]): Promise<string[]> {
  const admit = (bytes: number): void => {
    checkLimit(settings, 'maxBodyBytes', bytes, 'input');
    queue.reserve(reply, bytes);
  };
  return queue.run(reply, (signal) => decodeTokenIds(lists, { field: 'input', admit, signal }));
}

function writeList(reply: FastifyReply, embeddings: Embeddings & { model: string }, body: Body): never {
  const json = new JsonWriter(reply, embeddings.vectors.length);
  const empty = new Set(embeddings.empty);
  let tokens = 0;
  for (let index = 0; index < embeddings.tokens.length; index++) {
    const before = index === 0 ? '{"object":"list","data":[' : '},';
    json.raw(`${before}{"object":"embedding","index":${index},${empty.has(index) ? '"empty":true,' : ''}"embedding":`);
    json.vector(embeddingAt(embeddings, index), body.encoding_format ?? 'float');
    tokens += embeddings.tokens[index];
  }
  const usage = `{"prompt_tokens":${tokens},"total_tokens":${tokens}}`;
  return json.raw(`}],"model":${JSON.stringify(embeddings.model)},"usage":${usage}}`).finish();
}

function errorShape({ status, code, detail }: Problem): { status: number; body: z.infer<typeof OpenAiError> } {
  const named = /^(input|model|encoding_format|dimensions|pooling)[.:]/.exec(detail)?.[1];
  const param = named ?? (code.includes('model') ? 'model' : null);
  const type = status >= 500 ? 'server_error' : 'invalid_request_error';
  return { status: status === 422 ? 400 : status, body: { error: { message: detail, type, param, code } } };
}
