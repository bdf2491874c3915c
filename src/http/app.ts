import Fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import type { Catalog } from '../catalog/catalog.js';
import { WordwellError } from '../errors.js';
import { addAccessControl } from './access.js';
import type { Context, Routes } from './context.js';
import { createLog } from './log.js';
import { Metrics } from './metrics.js';
import { addRevalidation, modelPicker } from './model-headers.js';
import { addParsing } from './parsing.js';
import { refuseUnreadable, sendProblem } from './problems.js';
import { Queue } from './queue.js';
import { addReference } from './reference.js';
import { classifyRoutes } from './routes/classify.js';
import { collectionRoutes } from './routes/collections.js';
import { modelRoutes } from './routes/models.js';
import { neighborRoutes } from './routes/neighbors.js';
import { openAiRoutes } from './routes/openai.js';
import { operationRoutes } from './routes/operations.js';
import { playgroundRoutes } from './routes/playground.js';
import { similarityRoutes } from './routes/similarity.js';
import { teiRoutes } from './routes/tei.js';
import { vectorsRoutes } from './routes/vectors.js';
import { weaviateRoutes } from './routes/weaviate.js';
import { wordRoutes } from './routes/words.js';
import type { AppSettings } from './settings.js';
import { refuseUndecodable, refuseUnread } from './strict-requests.js';

const ROUTES: readonly Routes[] = [
  wordRoutes,
  vectorsRoutes,
  similarityRoutes,
  neighborRoutes,
  openAiRoutes,
  teiRoutes,
  weaviateRoutes,
  collectionRoutes,
  classifyRoutes,
  modelRoutes,
  operationRoutes,
  playgroundRoutes,
];

const HEADER_BYTES = 16_384;
const PERCENT_ENCODED_BYTES = 3;

// Node cuts small buffers from a pool, whose default size is too small for a reply with one vector.
Buffer.poolSize = 1 << 16;

/** Assembles the HTTP API over a catalog. It opens no port. */
export async function buildApp(
  catalog: Catalog,
  settings: AppSettings,
  log: FastifyBaseLogger = createLog('silent'),
): Promise<{ app: FastifyInstance; metrics: Metrics }> {
  const timeout = Math.ceil(settings.timeout * 1000);
  // Room for the two longest words of a similarity query.
  const maxHeaderSize = HEADER_BYTES + 2 * PERCENT_ENCODED_BYTES * settings.maxWordBytes;
  const onError = sendProblem.bind(undefined, log);
  // Fastify gets no logger: it would log URLs, which hold the user's words, at a cost to every request.
  const app = Fastify({
    bodyLimit: settings.maxBodyBytes,
    requestTimeout: timeout,
    // Frees the reply of a client that has stopped reading. Longer than the work may take, since that is silent too.
    connectionTimeout: timeout + 1000,
    http: { maxHeaderSize, connectionsCheckingInterval: 1000, requestTimeout: timeout },
    routerOptions: { maxParamLength: maxHeaderSize },
    return503OnClosing: false,
    frameworkErrors: onError,
    clientErrorHandler: refuseUnreadable,
  });
  const queue = new Queue(catalog, settings);
  const metrics = new Metrics(catalog, queue);
  const context: Context = { catalog, settings, queue, metrics, log, pick: modelPicker(catalog) };

  app.setErrorHandler(onError);
  app.setNotFoundHandler(({ method }) => {
    metrics.latency.observe(method, 'unknown', 404, 0);
    throw new WordwellError('not_found', `There is no such ${method} route. /docs lists them all.`);
  });
  app.addHook('onRoute', addRevalidation);
  app.addHook('onRoute', refuseUndecodable);
  app.addHook('onRoute', refuseUnread);
  addParsing(app);
  metrics.observe(app, log);
  await addAccessControl(app, settings);
  queue.admitBodies(app);
  await addReference(app);
  for (const routes of ROUTES) app.register(routes, context);
  return { app, metrics };
}
