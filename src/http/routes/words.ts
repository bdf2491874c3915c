import { MAX_DIMENSIONS } from '../../formats/model-rows.js';
import { floatsText } from '../../kernels/float-printer.js';
import type { Routes } from '../context.js';
import { JSON_TYPE } from '../json-writer.js';
import { checkLimit } from '../limits.js';
import { PROBLEMS } from '../schemas/common.js';
import { SubwordsReply, VectorReply, WordQuery } from '../schemas/words.js';
import { requireUtf8Query } from '../strict-requests.js';

export const wordRoutes: Routes = async (app, { pick, settings, metrics }) => {
  let vector = new Float32Array(MAX_DIMENSIONS);

  app.get('/v1/vector', {
    config: { cacheable: true, checksEncoding: true },
    schema: {
      operationId: 'getVector',
      tags: ['Words'],
      summary: "Get a word's vector",
      description: 'An unknown word is composed from its n-grams, as fastText does.',
      querystring: WordQuery,
      response: { 200: VectorReply, ...PROBLEMS },
    },
    handler(request, reply): void {
      const { query } = request;
      const { word } = query;
      checkLimit(settings, 'maxWordBytes', Buffer.byteLength(word), 'word');
      const model = pick(reply, 'words', query.model).words;
      if (vector.length !== model.dimensions) vector = new Float32Array(model.dimensions);
      const match = model.lookup(word, vector, query);
      const source = match?.source ?? 'none';
      if (source !== 'vocabulary' && word.includes('%')) requireUtf8Query(request.url);
      metrics.wordsOf(model.name)[source]++;
      if (!match) throw model.unknownWord(word);
      const head = JSON.stringify({ model: model.name, word, source, matched: match.matched });
      // A string, because Node sends one in the same write as the headers.
      reply.type(JSON_TYPE).send(`${head.slice(0, -1)},"vector":[${floatsText(vector, ',')}]}` as never);
    },
  });

  app.get('/v1/subwords', {
    config: { cacheable: true },
    schema: {
      operationId: 'getSubwords',
      tags: ['Words'],
      summary: "See how a word's vector is composed",
      querystring: WordQuery,
      response: { 200: SubwordsReply, ...PROBLEMS },
    },
    handler({ query }, reply): void {
      checkLimit(settings, 'maxWordBytes', Buffer.byteLength(query.word), 'word');
      const model = pick(reply, 'words', query.model).words;
      reply.send({ model: model.name, ...model.subwords(query.word, query) });
    },
  });
};
