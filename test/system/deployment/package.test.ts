// Installs wordwell outside the checkout, the two ways that users do.
import { cpSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectPath, scratchFolder } from '../../support/files.js';
import { getJson, run, startServer } from '../../support/services.js';

const CONSUMER = `
import { WordwellClient } from 'wordwell/client';
import * as library from 'wordwell';

const client = new WordwellClient({ url: process.argv[2] });
const { vector } = await client.vector({ word: 'king' });
const dimensions: number = vector.length;
// @ts-expect-error The types come from the routes' schemas, in which a word is a string.
const misuse = () => client.vector({ word: 1 });
console.log(JSON.stringify({ dimensions, exports: Object.keys(library) }));
`;

const inFolder = (folder, ...command) => ['env', `--chdir=${folder}`, ...command];

/** The working tree as a repository of its own, with nothing built. */
async function copyOfProject() {
  const copy = scratchFolder();
  const listed = await run(...inFolder(projectPath(), 'git', 'ls-files', '-z', '-co', '--exclude-standard'));
  for (const file of listed.split('\0').filter((file) => file && existsSync(projectPath(file)))) {
    cpSync(projectPath(file), join(copy, file));
  }
  const commit = 'git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm copy';
  await run(...inFolder(copy, 'sh', '-c', commit));
  return copy;
}

async function packed() {
  const copy = await copyOfProject();
  symlinkSync(projectPath('node_modules'), join(copy, 'node_modules'));
  const output = await run(...inFolder(copy, 'npm', 'pack', '--silent'));
  return join(copy, output.trim().split('\n').at(-1));
}

test.for([
  ['npm pack', packed],
  ['a git URL', async () => `git+file://${await copyOfProject()}`],
])('installed from %s, it serves the starter to its own typed client', async ([, source]) => {
  const app = scratchFolder();
  writeFileSync(join(app, 'package.json'), '{"type": "module"}');
  await run(...inFolder(app, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', await source()));

  const command = (port) => inFolder(app, 'node_modules/.bin/wordwell', 'serve', '--port', port);
  const server = await startServer(command, { cores: undefined });
  const { neighbors } = await getJson(server, '/v1/neighbors?word=king');
  expect(neighbors.map(({ word }) => word)).toContain('queen');

  writeFileSync(join(app, 'consumer.ts'), CONSUMER);
  const types = ['--types', 'node', '--typeRoots', projectPath('node_modules/@types')];
  const flags = ['--strict', '--skipLibCheck', '--module', 'nodenext', ...types];
  await run(...inFolder(app, projectPath('node_modules/.bin/tsc'), ...flags, 'consumer.ts'));
  const { dimensions, exports } = JSON.parse(await run(...inFolder(app, 'node', 'consumer.js', server.url)));
  expect(dimensions).toBe((await getJson(server, '/v1/vector?word=king')).vector.length);
  expect(exports).toContain('WordwellError');
});
