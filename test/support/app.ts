import { expect, onTestFinished } from 'vitest';
import { Catalog } from '../../src/catalog/catalog.js';
import { folderFor } from '../../src/catalog/open-model.js';
import { sourceAt } from '../../src/catalog/sources.js';
import { buildApp } from '../../src/http/app.js';
import { DEFAULT_SETTINGS } from '../../src/http/settings.js';
import { scratchFolder } from './files.js';

/** A plan that serves these stores or model files. */
export async function planOf(paths) {
  const models = [];
  for (const source of paths.map(sourceAt)) models.push({ ...source, folder: await folderFor(source, {}) });
  return { complete: true, models, problems: [] };
}

/** The real app over these models. Every JSON reply is held to its route's schema, which the server itself skips. */
export async function appOf(paths, settings = {}) {
  const catalog = new Catalog(settings);
  await catalog.apply(await planOf(paths));
  const { app } = await buildApp(catalog, { ...DEFAULT_SETTINGS, dataDir: scratchFolder(), ...settings });
  const faults = [];
  app.addHook('onSend', async (request, reply, payload) => {
    const type = String(reply.getHeader('content-type')).split(';')[0];
    const replies = request.routeOptions.schema?.response ?? {};
    const declared = replies[reply.statusCode] ?? replies[`${String(reply.statusCode)[0]}xx`];
    const schema = declared?.content ? declared.content[type]?.schema : declared;
    if (type.endsWith('json') && schema && payload)
      faults.push(...(schema.safeParse(JSON.parse(payload)).error?.issues ?? []));
    return payload;
  });
  app.addHook('onClose', () => catalog.close());

  async function send(request) {
    const reply = await app.inject(request);
    expect(faults.splice(0)).toEqual([]);
    return reply;
  }
  return {
    app,
    catalog,
    send,
    get: (url, query = {}, headers = {}) => send({ url, query, headers }),
    post: (url, body = {}, headers = {}) => send({ method: 'POST', url, body, headers }),
  };
}

/** The same, closed when the current test ends. */
export async function testApp(paths, settings = {}) {
  const made = await appOf(paths, settings);
  onTestFinished(() => made.app.close());
  return made;
}
