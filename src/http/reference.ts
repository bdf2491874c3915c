import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance } from 'fastify';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import { VERSION } from '../version.js';

/** The plugin's own policy allows outside hosts, and upgrades to HTTPS, which blanks the page on a plain server. */
const POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

/** Serves the OpenAPI description of the routes registered after it, and a page that shows it offline. */
export async function addReference(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'wordwell',
        version: VERSION,
        description: 'Word vectors, nearest neighbors, text embeddings, search and classification.',
        license: { name: 'MIT', identifier: 'MIT' },
      },
      components: { securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } } },
      security: [{}, { apiKey: [] }],
    },
    transform: jsonSchemaTransform,
    transformObject: jsonSchemaTransformObject,
  });
  await app.register(async (pages) => {
    pages.addHook('onRoute', (route) => {
      route.config = { ...route.config, public: true };
    });
    pages.get('/openapi.json', { schema: { hide: true } }, async () => app.swagger());
    await pages.register(swaggerUi, { routePrefix: '/docs', staticCSP: POLICY, theme: { title: 'wordwell API' } });
  });
}
