import type { preValidationHookHandler, RouteOptions } from 'fastify';
import { z } from 'zod';
import { WordwellError } from '../errors.js';

const NoQuery = z.strictObject({});

const refuseBody: preValidationHookHandler = ({ body }, _reply, done) => {
  const isEmpty = Object.keys(body ?? {}).length === 0;
  done(isEmpty ? undefined : new WordwellError('invalid_request', 'body: this route takes none.'));
};

/** Has a /v1 route refuse what it would not read: a DELETE that ignored an `id` would delete everything. */
export function refuseUnread(route: RouteOptions): void {
  if (!route.url.startsWith('/v1/')) return;
  route.schema = { querystring: NoQuery, ...route.schema };
  if (route.method === 'DELETE') route.preValidation = [route.preValidation ?? [], refuseBody].flat();
}
