import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { projectPath, scratchFile, scratchFolder } from '../../support/files.js';
import { freePort, PATIENTLY, run, start, startServer } from '../../support/services.js';

/** Starts a real Kubernetes API server on loopback, with no nodes, and returns kubectl for it. */
async function startKubernetes() {
  const folder = scratchFolder();
  const peer = `http://127.0.0.1:${await freePort()}`;
  const etcd = await startServer(
    (port) => [
      'etcd',
      `--data-dir=${join(folder, 'etcd')}`,
      '--unsafe-no-fsync',
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
      `--listen-client-urls=http://127.0.0.1:${port}`,
      `--advertise-client-urls=http://127.0.0.1:${port}`,
    ],
    { ready: { path: '/health' }, cores: undefined },
  );
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const key = scratchFile('key.pem', privateKey.export({ type: 'sec1', format: 'pem' }));
  const [port, token] = [await freePort(), randomUUID()];
  start([
    'kube-apiserver',
    `--etcd-servers=${etcd.url}`,
    `--cert-dir=${folder}`,
    `--secure-port=${port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    '--service-account-issuer=test',
    `--service-account-key-file=${key}`,
    `--service-account-signing-key-file=${key}`,
    `--token-auth-file=${scratchFile('tokens.csv', `${token},test,1,system:masters\n`)}`,
  ]);
  const connection = [
    `--kubeconfig=${scratchFile('config', '')}`,
    `--cache-dir=${join(folder, 'cache')}`,
    `--server=https://127.0.0.1:${port}`,
    `--certificate-authority=${join(folder, 'apiserver.crt')}`,
    `--token=${token}`,
  ];
  const kubectl = (...args) => run('kubectl', ...connection, ...args);
  await vi.waitFor(() => kubectl('get', 'namespace', 'default'), { ...PATIENTLY, interval: 500 });
  return kubectl;
}

test('Kubernetes accepts the manifests under its restricted security standard', async () => {
  const kubectl = await startKubernetes();
  await kubectl('label', 'namespace', 'default', 'pod-security.kubernetes.io/warn=restricted');
  const apply = (...args) => kubectl('apply', '--dry-run=server', '--validate=strict', '--warnings-as-errors', ...args);

  const accepted = await apply('-k', projectPath('docker/kubernetes'), '-o', 'name');
  expect(accepted.trim().split('\n').sort()).toEqual([
    'deployment.apps/wordwell',
    'horizontalpodautoscaler.autoscaling/wordwell',
    'poddisruptionbudget.policy/wordwell',
    'service/wordwell',
  ]);

  const deployment = readFileSync(projectPath('docker/kubernetes/deployment.yaml'), 'utf8');
  const asRoot = scratchFile('root.yaml', deployment.replace('runAsNonRoot: true', 'runAsNonRoot: false'));
  await expect(apply('-f', asRoot)).rejects.toThrow('would violate PodSecurity');
});

test('Docker Compose accepts the compose file', async () => {
  const noEngine = ['env', `DOCKER_HOST=unix://${join(scratchFolder(), 'none.sock')}`];
  const file = projectPath('docker/compose.yaml');
  const config = await run(...noEngine, 'docker-compose', '-f', file, 'config', '--format', 'json');
  const { wordwell, classifier } = JSON.parse(config).services;
  expect(wordwell.build.context).toBe(projectPath('.').replace(/\/$/, ''));
  expect(classifier.environment.WORDWELL_URL).toBe(`http://wordwell:${wordwell.ports[0].target}`);
  expect(classifier.volumes[0].source).toBe(projectPath('docker/classifier'));
});
