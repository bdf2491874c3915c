import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { importModel } from '../../../src/catalog/import-model.js';
import { scratchFile, scratchFolder } from '../../support/files.js';
import { getJson, metric, PATIENTLY, serve } from '../../support/services.js';
import { QUESTIONS, startTraffic, versionedModel } from '../../support/traffic.js';

/** The ways that a new version reaches a served folder. */
const PUBLISH = {
  'overwriting a file in place': (folder, version) => writeFileSync(join(folder, 'model.vec'), versionedModel(version)),

  'importing over a store': (folder, version) =>
    importModel(scratchFile('model.vec', versionedModel(version)), join(folder, 'model.wordwell'), { overwrite: true }),

  'swapping a link, as Kubernetes does'(folder, version) {
    mkdirSync(join(folder, `..${version}`));
    writeFileSync(join(folder, `..${version}/model.vec`), versionedModel(version));
    symlinkSync(`..${version}`, join(folder, '..data_tmp'));
    renameSync(join(folder, '..data_tmp'), join(folder, '..data'));
    if (version === 1) symlinkSync('..data/model.vec', join(folder, 'model.vec'));
    rmSync(join(folder, `..${version - 1}`), { recursive: true, force: true });
  },
};
const [overwrite] = Object.values(PUBLISH);

async function serveFolder(publish, workers = 1) {
  const [folder, cache] = [scratchFolder(), scratchFolder()];
  await publish(folder, 1);
  const server = await serve([folder, `--workers=${workers}`, '--reload-interval=0.05', `--cache-dir=${cache}`]);
  const traffic = startTraffic(server.url);
  const untilSeen = (version) =>
    vi.waitFor(
      () => traffic.failures.length > 0 || expect([...traffic.versions.values()]).toContain(version),
      PATIENTLY,
    );
  await untilSeen(1);
  return { folder, cache, server, traffic, untilSeen };
}

test.for([
  [50, 'importing over a store', 2],
  [10, 'overwriting a file in place', 1],
  [10, 'swapping a link, as Kubernetes does', 2],
])('%d reloads by %s give no failed or mixed-up reply, on %d workers', async ([reloads, way, workers]) => {
  const { folder, cache, server, traffic, untilSeen } = await serveFolder(PUBLISH[way], workers);
  for (let version = 2; version <= reloads + 1; version++) {
    await PUBLISH[way](folder, version);
    await untilSeen(version);
  }
  await traffic.stop();
  expect(traffic.failures).toEqual([]);
  expect(traffic.versions.size).toBe(reloads + 1);
  expect(readdirSync(cache).length).toBeLessThanOrEqual(1);

  const pins = [...traffic.versions.keys()];
  const fingerprint = pins.at(-1).split('@')[1];
  await expect.poll(() => metric(server, 'wordwell_model_workers', fingerprint), PATIENTLY).toBe(workers);
  const statusFor = async (pin) => (await fetch(`${server.url}/v1/vector?word=w1&model=${pin}`)).status;
  expect([await statusFor(pins[0]), await statusFor(pins.at(-1))]).toEqual([409, 200]);
});

test('a half-copied file leaves the old model serving and says why, until the rest arrives', async () => {
  const { folder, server, traffic, untilSeen } = await serveFolder(overwrite);
  writeFileSync(join(folder, 'model.vec'), versionedModel(2).slice(0, 1000));
  const problem = async () => (await getJson(server, '/readyz')).problems?.[0];
  await expect.poll(problem, PATIENTLY).toMatchObject({ model: 'model' });
  expect(await QUESTIONS.vector(server.url)).toContain(1);

  overwrite(folder, 2);
  await untilSeen(2);
  await traffic.stop();
  expect(traffic.failures).toEqual([]);
  expect(await problem()).toBeUndefined();
});
