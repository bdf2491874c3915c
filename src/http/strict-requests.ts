import type { preValidationHookHandler, RouteOptions } from 'fastify';
import { z } from 'zod';
import { WordwellError } from '../errors.js';

const NoQuery = z.strictObject({});

const refuseBody: preValidationHookHandler = ({ body }, _reply, done) => {
  const isEmpty = Object.keys(body ?? {}).length === 0;
  done(isEmpty ? undefined : new WordwellError('invalid_request', 'body: this route takes none.'));
};

/** Fastify hands over a value that it cannot decode as it came, escapes and all. */
export function requireUtf8Query(url: string): void {
  try {
    decodeURIComponent(url);
  } catch {
    const remedy = 'Send é as %C3%A9 and % as %25; with curl, use -G --data-urlencode.';
    throw new WordwellError('invalid_request', `querystring: not percent-encoded UTF-8. ${remedy}`);
  }
}

const checkEncoding: preValidationHookHandler = ({ url }, _reply, done) => {
  requireUtf8Query(url);
  done();
};

export function refuseUndecodable(route: RouteOptions): void {
  if (!route.schema?.querystring || route.config?.checksEncoding) return;
  route.preValidation = [route.preValidation ?? [], checkEncoding].flat();
}

/** Has a /v1 route refuse what it would not read: a DELETE that ignored an `id` would delete everything. */
export function refuseUnread(route: RouteOptions): void {
  if (!route.url.startsWith('/v1/')) return;
  route.schema = { querystring: NoQuery, ...route.schema };
  if (route.method === 'DELETE') route.preValidation = [route.preValidation ?? [], refuseBody].flat();
}
