import { errorData, quote, WordwellError } from '../../errors.js';
import type { Collection } from '../../search/collection.js';
import { type CollectionModel, Collections } from '../../search/collections.js';
import { Follower } from '../../search/follower.js';
import { whyClosed, whyRefused } from '../collection-guard.js';
import type { Routes } from '../context.js';
import { JSON_TYPE } from '../json-writer.js';
import { checkLimit } from '../limits.js';
import * as schemas from '../schemas/collections.js';
import { PROBLEMS } from '../schemas/common.js';

/** A reply's text counts against the limit on numbers at this rate. */
const CHARACTERS_PER_VALUE = 12;
const COLLECTION = '/v1/collections/:name';
const named = { tags: ['Collections'], params: schemas.CollectionParams };

export const collectionRoutes: Routes = async (app, { catalog, settings, queue, log }) => {
  const collections = new Collections(settings.dataDir);
  const follower = new Follower(collections, {
    models: () => catalog.models.flatMap(({ name, embedder }) => (embedder ? [{ name, embedder }] : [])),
    hold: (job) => catalog.hold(job),
    onError: (error) => log.error(errorData(error), 'Could not keep the collections in step with the models'),
  });

  /** A model that is still loading is not yet a missing one. */
  function withModel(name: string, patient = false): Promise<Collection> {
    if (!catalog.complete) catalog.named(collections.get(name).info().model);
    return follower.collection(name, patient);
  }

  function pickModel(reference: string | undefined): CollectionModel {
    const { name, embedder } = catalog.pick('embedder', reference);
    return { name, embedder };
  }

  app.addHook('onReady', async () => {
    if (!whyClosed(settings)) follower.start();
  });
  app.addHook('onClose', async () => {
    await follower.stop();
    await collections.close();
  });
  app.addHook('onRequest', ({ headers }, reply, done) => {
    const reason = whyRefused(settings, headers);
    reply.header('cache-control', 'no-store');
    done(reason ? new WordwellError('forbidden', reason) : undefined);
  });

  app.get('/v1/collections', {
    schema: {
      operationId: 'listCollections',
      tags: named.tags,
      summary: 'List the collections',
      response: { 200: schemas.CollectionsReply, ...PROBLEMS },
    },
    handler: async () => ({ collections: collections.list() }),
  });

  app.put(COLLECTION, {
    schema: {
      ...named,
      operationId: 'putCollection',
      summary: 'Create a collection, or change its model or language',
      description: 'What is left out stays as it is. After a change, the documents are embedded again from their text.',
      body: schemas.CollectionBody,
      response: { 200: schemas.CollectionReply, 201: schemas.CollectionReply, ...PROBLEMS },
    },
    handler: ({ params: { name }, body }, reply) =>
      queue.run(reply, async (signal) => {
        const { model, language, keepModel } = body ?? {};
        const current = collections.folder.findState(name)?.model.name;
        // A new version of its own model is not another model.
        if (keepModel && current !== undefined) await follower.collection(name);
        if (current === undefined || model !== undefined || language !== undefined) {
          const created = await collections.put(name, pickModel(model ?? current), { language, keepModel, signal });
          reply.code(created ? 201 : 200);
        }
        return (await follower.collection(name)).info();
      }),
  });

  app.get(COLLECTION, {
    schema: {
      ...named,
      operationId: 'getCollection',
      summary: 'Describe a collection',
      response: { 200: schemas.CollectionReply, ...PROBLEMS },
    },
    handler: ({ params }, reply) => queue.run(reply, async () => (await follower.collection(params.name)).info()),
  });

  app.delete(COLLECTION, {
    schema: {
      ...named,
      operationId: 'deleteCollection',
      summary: 'Delete a collection and its documents',
      response: { 200: schemas.CollectionDeletedReply, ...PROBLEMS },
    },
    async handler({ params: { name } }, reply) {
      await queue.run(reply, (signal) => collections.drop(name, { signal }));
      return { name, deleted: true as const };
    },
  });

  app.post(`${COLLECTION}/documents`, {
    schema: {
      ...named,
      operationId: 'upsertDocuments',
      summary: 'Add documents, replacing those with the same ids',
      description: 'All are written or none is, and they are on the disk before the reply is sent.',
      body: schemas.DocumentsBody,
      response: { 200: schemas.UpsertReply, ...PROBLEMS },
    },
    handler({ params, body: { documents } }, reply) {
      checkLimit(settings, 'maxWords', documents.length, 'documents');
      return queue.run(reply, async (signal) => (await withModel(params.name)).upsert(documents, { signal }));
    },
  });

  app.get(`${COLLECTION}/documents`, {
    schema: {
      ...named,
      operationId: 'getDocument',
      summary: 'Get a document',
      querystring: schemas.DocumentQuery,
      response: { 200: schemas.DocumentReply, ...PROBLEMS },
    },
    async handler({ params: { name }, query: { id } }, reply) {
      const document = collections.get(name).get(id);
      if (!document) throw new WordwellError('unknown_document', `${quote(name)} has no document ${quote(id)}.`);
      queue.expectValues(reply, Math.ceil(document.text.length / CHARACTERS_PER_VALUE), 'id');
      return document;
    },
  });

  app.delete(`${COLLECTION}/documents`, {
    schema: {
      ...named,
      operationId: 'deleteDocuments',
      summary: 'Delete documents',
      querystring: schemas.DeleteDocumentsQuery,
      response: { 200: schemas.DocumentsDeletedReply, ...PROBLEMS },
    },
    handler: ({ params, query }, reply) =>
      queue.run(reply, async (signal) => ({
        deleted: await collections.get(params.name).delete([query.id].flat(), { signal }),
      })),
  });

  app.post(`${COLLECTION}/search`, {
    schema: {
      ...named,
      operationId: 'searchCollection',
      summary: 'Find the documents that best match a query',
      body: schemas.SearchBody,
      response: { 200: schemas.SearchReply, ...PROBLEMS },
    },
    handler({ params: { name }, body: { query, ...options } }, reply) {
      checkLimit(settings, 'maxK', options.k, 'k');
      return queue.run(reply, async (signal) => {
        const collection = options.mode === 'keyword' ? collections.get(name) : await withModel(name, true);
        const json = JSON.stringify({ results: await collection.search(query, { ...options, signal }) });
        queue.expectValues(reply, Math.ceil(json.length / CHARACTERS_PER_VALUE), 'k');
        reply.type(JSON_TYPE);
        return json as never;
      });
    },
  });
};
