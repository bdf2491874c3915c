import { Pacer } from '../../kernels/pacer.js';
import { cosine } from '../../model/cosine.js';
import type { Routes } from '../context.js';
import { checkLimit, checkWords } from '../limits.js';
import { PROBLEMS } from '../schemas/common.js';
import { SimilaritiesBody, SimilaritiesReply, SimilarityQuery, SimilarityReply } from '../schemas/similarity.js';

export const similarityRoutes: Routes = async (app, { pick, settings, queue }) => {
  app.get('/v1/similarity', {
    config: { cacheable: true },
    schema: {
      operationId: 'getSimilarity',
      tags: ['Words'],
      summary: 'Get the cosine similarity of two words',
      querystring: SimilarityQuery,
      response: { 200: SimilarityReply, ...PROBLEMS },
    },
    async handler({ query }, reply) {
      for (const side of ['a', 'b'] as const)
        checkLimit(settings, 'maxWordBytes', Buffer.byteLength(query[side]), side);
      const model = pick(reply, 'words', query.model);
      return { model: model.name, similarity: model.similarity(query.a, query.b, query) };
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
      for (const side of [0, 1])
        checkWords(
          settings,
          body.pairs.map((pair) => pair[side]),
          'pairs',
        );
      const model = pick(reply, 'words', body.model);
      return queue.run(reply, async (signal) => {
        const pacer = new Pacer(signal);
        const similarities: (number | null)[] = [];
        for (const pair of body.pairs) {
          if (pacer.due) await pacer.pause();
          const [a, b] = model.vectors(pair, body);
          similarities.push(a.vector && b.vector && cosine(a.vector, b.vector));
        }
        return { model: model.name, similarities };
      });
    },
  });
};
