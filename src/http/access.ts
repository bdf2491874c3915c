import { timingSafeEqual } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { WordwellError } from '../errors.js';
import type { AppSettings } from './settings.js';

export const MODEL_HEADER = 'wordwell-model';

/** Adds CORS and the API key check, where they are configured. A route opts out of the key with `config.public`. */
export async function addAccessControl(app: FastifyInstance, { apiKeys, corsOrigins }: AppSettings): Promise<void> {
  if (corsOrigins.length > 0) {
    await app.register(import('@fastify/cors'), {
      origin: corsOrigins.includes('*') ? '*' : [...corsOrigins],
      methods: ['GET', 'POST', 'PUT', 'DELETE'],
      exposedHeaders: [MODEL_HEADER, 'etag', 'retry-after'],
    });
  }
  if (apiKeys.length === 0) return;
  const keys = apiKeys.map((key) => Buffer.from(key));
  app.addHook('onRequest', ({ headers, routeOptions }, _reply, done) => {
    const token = Buffer.from(/^bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '', 'latin1');
    const known = keys.some((key) => key.length === token.length && timingSafeEqual(key, token));
    if (known || routeOptions.config.public) done();
    else done(new WordwellError('unauthorized', 'Send the API key as "Authorization: Bearer KEY".'));
  });
}
