import type { FastifyReply, RouteOptions } from 'fastify';
import type { Catalog } from '../catalog/catalog.js';
import type { Abilities, Served } from '../catalog/served.js';
import { VERSION } from '../version.js';
import { MODEL_HEADER } from './access.js';
import type { Context } from './context.js';

interface Labels {
  readonly model: string;
  readonly etag: string;
}

const labels = new WeakMap<Served, Labels>();

function labelsOf(served: Served): Labels {
  let found = labels.get(served);
  if (!found) {
    const model = `${encodeURIComponent(served.name)}@${served.fingerprint}`;
    found = { model, etag: `"${model}/${VERSION}"` };
    labels.set(served, found);
  }
  return found;
}

export function modelPicker(catalog: Catalog): Context['pick'] {
  return <A extends keyof Abilities>(reply: FastifyReply, ability: A, name: string | undefined): Abilities[A] => {
    const served = catalog.pick(ability, name);
    const { model, etag } = labelsOf(served);
    reply.header(MODEL_HEADER, model);
    if (reply.request.method !== 'POST' && reply.routeOptions.config.cacheable) reply.header('etag', etag);
    return (served as Pick<Abilities, A>)[ability];
  };
}

/** Makes a cacheable route answer 304 to a client that has the reply already. */
export function addRevalidation(route: RouteOptions): void {
  if (!route.config?.cacheable) return;
  route.onSend = ({ headers }, reply, payload, done): void => {
    const known = headers['if-none-match'];
    const unchanged = known !== undefined && reply.statusCode === 200 && known.includes(`${reply.getHeader('etag')}`);
    if (unchanged) reply.code(304);
    done(null, unchanged ? '' : payload);
  };
}
