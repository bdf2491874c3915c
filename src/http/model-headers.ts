import type { RouteOptions } from 'fastify';
import type { Catalog } from '../catalog/catalog.js';
import type { Served } from '../catalog/served.js';
import { VERSION } from '../version.js';
import { MODEL_HEADER } from './access.js';
import type { Context } from './context.js';

const labels = new WeakMap<Served, string>();

function labelOf(served: Served): string {
  let label = labels.get(served);
  if (!label) {
    label = `${encodeURIComponent(served.name)}@${served.fingerprint}`;
    labels.set(served, label);
  }
  return label;
}

export function modelPicker(catalog: Catalog): Context['pick'] {
  return (reply, ability, name) => {
    const served = catalog.pick(ability, name);
    reply.header(MODEL_HEADER, labelOf(served));
    return served;
  };
}

/** Gives a cacheable route's replies an ETag, and answers 304 to a client that has the reply already. */
export function addRevalidation(route: RouteOptions): void {
  if (!route.config?.cacheable) return;
  // Kept, so that a lookup builds no string.
  let last = { model: '', etag: '' };
  route.onSend = ({ headers }, reply, payload, done): void => {
    if (reply.statusCode === 200) {
      const model = reply.getHeader(MODEL_HEADER) as string;
      if (model !== last.model) last = { model, etag: `"${model}/${VERSION}"` };
      reply.header('etag', last.etag);
      if (headers['if-none-match']?.includes(last.etag)) reply.code(304);
    }
    done(null, reply.statusCode === 304 ? '' : payload);
  };
}
