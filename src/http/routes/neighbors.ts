import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { WordwellError } from '../../errors.js';
import { Pacer } from '../../kernels/pacer.js';
import type { Model } from '../../model/model.js';
import { DEFAULT_K, type Neighbor } from '../../model/neighbor-query.js';
import { sourceOf } from '../../model/word-source.js';
import type { Routes } from '../context.js';
import { JSON_TYPE, JsonWriter } from '../json-writer.js';
import { checkLimit, checkWords } from '../limits.js';
import { PROBLEMS } from '../schemas/common.js';
import { NeighborsBatchReply, NeighborsBody, NeighborsQuery, NeighborsReply } from '../schemas/neighbors.js';

/** A neighbour takes about as much of a reply as this many numbers. */
const VALUES_PER_NEIGHBOR = 4;

type Asked = z.infer<typeof NeighborsBody>;

const neighborsJson = (neighbors: Neighbor[] | null): string =>
  JSON.stringify(neighbors?.map(({ word, similarity }) => ({ word, similarity })) ?? null);

export const neighborRoutes: Routes = async (app, { pick, settings, queue }) => {
  /** Checks a request's size, and picks its model. */
  function admit(reply: FastifyReply, asked: Asked): Model {
    const { queries, among, k = DEFAULT_K } = asked;
    checkLimit(settings, 'maxK', k, 'k');
    if (queries) checkLimit(settings, 'maxWords', queries.length, 'queries');
    const words = (queries ?? [asked]).flatMap(({ word, positive = [], negative = [] }) => {
      checkLimit(settings, 'maxWords', positive.length + negative.length, 'positive');
      return word === undefined ? [...positive, ...negative] : [word];
    });
    checkWords(settings, words, queries ? 'queries' : asked.word === undefined ? 'positive' : 'word');
    const model = pick(reply, 'words', asked.model).words;
    if (among) {
      checkWords(settings, among, 'among');
      queue.expectValues(reply, among.length * model.dimensions, 'among');
    }
    queue.expectValues(reply, VALUES_PER_NEIGHBOR * (queries?.length ?? 1) * k, 'k');
    return model;
  }

  function answerOne(reply: FastifyReply, asked: Asked): never {
    const model = admit(reply, asked);
    const { name, neighborSearch } = model;
    const source = asked.word !== undefined && sourceOf(model, asked.word, asked);
    const field = source ? `"source":"${source}",` : '';
    const json = (neighbors: Neighbor[]): string => {
      reply.type(JSON_TYPE);
      return `{"model":${JSON.stringify(name)},${field}"neighbors":${neighborsJson(neighbors)}}`;
    };
    const neighbors = neighborSearch.atOnce(asked, asked);
    if (neighbors) return json(neighbors) as never;
    return queue.run(reply, (signal) => neighborSearch.inThread(asked, { ...asked, signal }).then(json)) as never;
  }

  app.get('/v1/neighbors', {
    config: { cacheable: true },
    schema: {
      operationId: 'getNeighbors',
      tags: ['Words'],
      summary: 'Find the words closest to a word, or solve an analogy',
      description: 'The words of the query are left out of the answer. The search is exact unless asked otherwise.',
      querystring: NeighborsQuery,
      response: { 200: NeighborsReply, ...PROBLEMS },
    },
    handler: ({ query }, reply) => answerOne(reply, query),
  });

  app.post('/v1/neighbors', {
    schema: {
      operationId: 'findNeighbors',
      tags: ['Words'],
      summary: 'Find the words closest to a word, a vector or an analogy, or to each of many',
      body: NeighborsBody,
      response: { 200: z.union([NeighborsReply, NeighborsBatchReply]), ...PROBLEMS },
    },
    handler({ body }, reply) {
      const { queries } = body;
      if (!queries) return answerOne(reply, body);
      const stray = (['word', 'vector', 'positive', 'negative'] as const).find((field) => field in body);
      if (stray) throw new WordwellError('invalid_request', `${stray}: in a batch it belongs inside queries.`);
      const model = admit(reply, body);
      return queue.run(reply, async (signal) => {
        const results = await model.neighborsBatch(queries, { ...body, signal });
        const json = new JsonWriter(reply, VALUES_PER_NEIGHBOR * queries.length * (body.k ?? DEFAULT_K));
        const pacer = new Pacer(signal);
        json.raw(`{"model":${JSON.stringify(model.name)},"results":[`);
        for (const [at, neighbors] of results.entries()) {
          if (pacer.due) await pacer.pause();
          json.raw(`${at > 0 ? ',' : ''}{"neighbors":${neighborsJson(neighbors)}}`);
        }
        return json.raw(']}').finish();
      });
    },
  });
};
