import { expect, it } from 'vitest';
import { testApp } from '../support/app.js';
import { fixture } from '../support/files.js';

const TINY = [fixture('models/tiny.bin')];

it('needs the key for every described route but the probes', async () => {
  const { app, send } = await testApp(TINY, { apiKeys: ['old', 'sesame'] });
  await app.ready();
  const open = [];
  for (const [url, methods] of Object.entries(app.swagger().paths)) {
    for (const method of Object.keys(methods)) {
      if ((await send({ method, url, headers: { authorization: 'Bearer sesamf' } })).statusCode !== 401) open.push(url);
    }
  }
  expect(open.sort()).toEqual(['/.well-known/live', '/.well-known/ready', '/health', '/healthz', '/readyz']);
  expect((await send({ url: '/v1/models', headers: { authorization: 'bearer sesame' } })).statusCode).toBe(200);
  for (const url of ['/openapi.json', '/docs']) expect((await send({ url })).statusCode).toBe(200);
});

it('lets other origins in only when told to', async () => {
  const allowed = async (settings, origin) => {
    const { send } = await testApp(TINY, { apiKeys: ['key'], ...settings });
    const headers = { origin, 'access-control-request-method': 'POST' };
    return (await send({ method: 'OPTIONS', url: '/v1/vectors', headers })).headers['access-control-allow-origin'];
  };
  const corsOrigins = ['https://a.example'];
  expect(await allowed({}, 'https://a.example')).toBeUndefined();
  expect(await allowed({ corsOrigins }, 'https://a.example')).toBe('https://a.example');
  expect(await allowed({ corsOrigins }, 'https://b.example')).toBeUndefined();
});

it("counts words by source, and keeps users' words out of the metrics", async () => {
  const { get, post } = await testApp(TINY);
  await post('/v1/vectors', { words: ['a', 'hushhush', 'hushhush', ''] });
  await get('/hushhush');
  const { body } = await get('/metrics');
  expect(body).toContain('wordwell_words_total{model="tiny",source="subwords"} 2');
  expect(body).toContain('duration_seconds_count{method="POST",route="/v1/vectors",status="200"} 1');
  expect(body).not.toContain('hushhush');
});
