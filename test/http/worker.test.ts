import { renameSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createLog } from '../../src/http/log.js';
import { DEFAULT_SETTINGS } from '../../src/http/settings.js';
import { startWorker } from '../../src/http/worker.js';
import { scratchFolder } from '../support/files.js';
import { rowsOf, storeOf } from '../support/rows.js';

test('a worker that cannot open a model answers 503 for it, is not ready, and tries again', async () => {
  const planned = async (name) => ({ name, folder: await storeOf(rowsOf([['a', [1]]])), stamp: '' });
  const models = [await planned('good'), await planned('late')];
  const { folder } = models[1];
  renameSync(folder, `${folder}.away`);
  const settings = { ...DEFAULT_SETTINGS, dataDir: scratchFolder(), port: 0, threads: 1, drainTimeout: 1 };
  const worker = await startWorker(settings, createLog('silent'), { complete: true, models, problems: [] });
  onTestFinished(() => worker.close());
  const get = (path) => fetch(`http://127.0.0.1:${worker.port}${path}`);
  const status = async (model) => (await get(`/v1/vector?word=a${model ? `&model=${model}` : ''}`)).status;

  expect(await Promise.all(['good', 'late', 'late@1', '', 'none'].map(status))).toEqual([200, 503, 503, 503, 404]);
  const readiness = await get('/readyz');
  expect([readiness.status, await readiness.json()]).toEqual([
    503,
    { status: 'loading', problems: [{ model: 'late', code: 'damaged_store', title: 'The store is damaged' }] },
  ]);
  renameSync(`${folder}.away`, folder);
  await expect.poll(() => status('late'), { timeout: 10_000 }).toBe(200);
  expect(await (await get('/readyz')).json()).toEqual({ status: 'ready' });
});
