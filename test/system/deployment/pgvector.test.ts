import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectPath } from '../../support/files.js';
import { freePort, getJson, PATIENTLY, run, scratchFolder, serve, start, timeCommand } from '../../support/services.js';

/** PostgreSQL refuses to run as root. */
const UNPRIVILEGED = process.getuid() === 0 ? ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'] : [];

async function startPostgres() {
  const [folder, port] = [scratchFolder(), String(await freePort())];
  const [bin, data] = [process.env.WORDWELL_POSTGRES, join(folder, 'data')];
  chmodSync(folder, 0o777);
  await run(...UNPRIVILEGED, join(bin, 'initdb'), '--auth=trust', '--username=test', '--no-sync', '--no-locale', data);
  start([...UNPRIVILEGED, join(bin, 'postgres'), '-D', data, '-p', port, '-h', '127.0.0.1', '-k', data]);
  await expect
    .poll(() => run(join(bin, 'pg_isready'), '-h', '127.0.0.1', '-p', port), PATIENTLY)
    .toContain('accepting');
  return { PGHOST: '127.0.0.1', PGPORT: port, PGUSER: 'test', PGDATABASE: 'postgres' };
}

test("examples/pgvector.ts ranks by wordwell's cosine in a real PostgreSQL, and can be run again", async () => {
  const server = await serve(['starter']);
  const env = { ...(await startPostgres()), WORDWELL_URL: server.url };
  const command = [projectPath('node_modules/.bin/tsx'), projectPath('examples/pgvector.ts'), 'illness and medicine'];
  const [first, second] = [await timeCommand(command, { env }), await timeCommand(command, { env })];
  expect(second.stdout).toBe(first.stdout);
  const [score, id, text] = first.stdout.split('\n')[0].split('  ');
  const { similarity } = await getJson(server, `/v1/similarity?${new URLSearchParams({ a: command[2], b: text })}`);
  expect([id, score]).toEqual(['fever', similarity.toFixed(2)]);
});
