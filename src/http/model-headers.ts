import type { FastifyReply, RouteOptions } from 'fastify';
import type { Catalog } from '../catalog/catalog.js';
import type { Abilities, Served } from '../catalog/served.js';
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
  return <A extends keyof Abilities>(reply: FastifyReply, ability: A, name: string | undefined): Abilities[A] => {
    const served = catalog.pick(ability, name);
    reply.header(MODEL_HEADER, labelOf(served));
    return (served as Pick<Abilities, A>)[ability];
  };
}

/** Gives a cacheable route's replies an ETag, and answers 304 to a client that has the reply already. */
export function addRevalidation(route: RouteOptions): void {
  if (!route.config?.cacheable) return;
  let [model, etag]: unknown[] = [];
  route.onSend = ({ headers }, reply, payload, done): void => {
    if (reply.statusCode === 200) {
      if (model !== reply.getHeader(MODEL_HEADER)) {
        model = reply.getHeader(MODEL_HEADER);
        etag = `"${model}/${VERSION}"`;
      }
      reply.header('etag', etag);
      if (headers['if-none-match']?.includes(etag as string)) reply.code(304);
    }
    done(null, reply.statusCode === 304 ? '' : payload);
  };
}
