import type { FastifyReply } from 'fastify';
import {
  type CompareOptions,
  type Comparer,
  comparisonOf,
  similarities,
  similarity,
} from '../../model/text-similarity.js';
import { sourceOf } from '../../model/word-source.js';
import type { Routes } from '../context.js';
import { checkLimit, checkWords } from '../limits.js';
import { PROBLEMS } from '../schemas/common.js';
import { SimilaritiesBody, SimilaritiesReply, SimilarityQuery, SimilarityReply } from '../schemas/similarity.js';

export const similarityRoutes: Routes = async (app, { pick, settings, queue }) => {
  /** Picks the model, and holds the pairs that are compared as words to the limits on words. */
  function comparerFor(
    reply: FastifyReply,
    pairs: string[][],
    options: CompareOptions & { model?: string },
    fields: string[],
  ): Comparer {
    const model = pick(reply, 'embedder', options.model);
    const wordPairs = pairs.filter((pair) => comparisonOf(model, pair, options) === 'words');
    for (const [side, field] of fields.entries()) {
      const words = wordPairs.map((pair) => pair[side]);
      checkWords(settings, words, field);
    }
    return model;
  }

  app.get('/v1/similarity', {
    config: { cacheable: true },
    schema: {
      operationId: 'getSimilarity',
      tags: ['Words'],
      summary: 'Get the cosine similarity of two words or texts',
      querystring: SimilarityQuery,
      response: { 200: SimilarityReply, ...PROBLEMS },
    },
    async handler({ query }, reply) {
      const pair = [query.a, query.b];
      const model = comparerFor(reply, [pair], query, ['a', 'b']);
      const words = comparisonOf(model, pair, query) === 'words' ? model.words : undefined;
      const sources = words && pair.flatMap((word) => sourceOf(words, word, query) ?? []);
      // Two words take no turn of the event loop, so they need no place in the queue.
      const result = words
        ? similarity(model, pair, query)
        : queue.run(reply, (signal) => similarity(model, pair, { ...query, signal }));
      return { model: model.name, similarity: await result, sources };
    },
  });

  app.post('/v1/similarity', {
    schema: {
      operationId: 'getSimilarities',
      tags: ['Words'],
      summary: 'Get the cosine similarity of many pairs',
      body: SimilaritiesBody,
      response: { 200: SimilaritiesReply, ...PROBLEMS },
    },
    async handler({ body }, reply) {
      checkLimit(settings, 'maxWords', body.pairs.length, 'pairs');
      const model = comparerFor(reply, body.pairs, body, ['pairs', 'pairs']);
      const results = await queue.run(reply, (signal) => similarities(model, body.pairs, { ...body, signal }));
      return { model: model.name, similarities: results };
    },
  });
};
