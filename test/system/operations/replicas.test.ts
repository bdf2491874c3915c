import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectPath, scratchFile, scratchFolder } from '../../support/files.js';
import { metric, PATIENTLY, serve, startServer } from '../../support/services.js';
import { startTraffic, versionedModel } from '../../support/traffic.js';

/** Runs nginx with docker/nginx.conf, changed only in its ports. */
function startNginx(replicas) {
  const folder = scratchFolder();
  const command = (port) => {
    const ports = { 8080: port, 8081: new URL(replicas[0].url).port, 8082: new URL(replicas[1].url).port };
    const site = readFileSync(projectPath('docker/nginx.conf'), 'utf8').replace(/808\d/g, (old) => ports[old]);
    const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
    const main = 'daemon off; master_process off; pid nginx.pid; events {}';
    writeFileSync(join(folder, 'nginx.conf'), `${main} http { ${paths.join(' ')}\n${site} }`);
    return ['nginx', '-p', folder, '-c', 'nginx.conf', '-e', 'stderr'];
  };
  return startServer(command, { cores: undefined });
}

test('two replicas behind nginx go through 10 rolling restarts with no failed or wrong reply', async () => {
  const model = scratchFile('model.vec', versionedModel(1));
  // Each has a cache of its own, as on two machines, and one has several workers.
  const flags = [1, 2].map((workers) => [model, `--workers=${workers}`, `--cache-dir=${scratchFolder()}`]);
  const replicas = await Promise.all(flags.map((each) => serve(each)));
  const traffic = startTraffic((await startNginx(replicas)).url);

  for (let round = 0; round < 10 && traffic.failures.length === 0; round++) {
    for (const [at, replica] of replicas.entries()) {
      await expect.poll(() => metric(replica, 'wordwell_words_total'), PATIENTLY).toBeGreaterThan(0);
      await replica.stop();
      expect(await replica.exited, replica.log()).toBe(0);
      replicas[at] = await serve(flags[at], { port: Number(new URL(replica.url).port) });
    }
  }
  await traffic.stop();
  expect(traffic.failures).toEqual([]);
  expect(traffic.versions.size, 'replicas agree on the fingerprint').toBe(1);
});

test('nginx keeps collections closed to callers with no key', async () => {
  const replica = await serve([scratchFile('model.vec', versionedModel(1))]);
  const proxy = await startNginx([replica, replica]);
  const statusAt = async ({ url }) => (await fetch(`${url}/v1/collections`)).status;
  expect([await statusAt(replica), await statusAt(proxy)]).toEqual([200, 403]);
});
