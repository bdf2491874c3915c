import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectedFor, expectVector } from '../../support/expected.js';
import { fixture, projectPath, scratchFolder } from '../../support/files.js';
import { freePort, PATIENTLY, python, serve, start, timeCommand, wordwell } from '../../support/services.js';

const TINY = fixture('models/tiny.bin');

test.for([
  ['backend.ts', () => projectPath('node_modules/.bin/tsx')],
  ['backend.py', python],
])("examples/%s gets fastText's vectors", async ([file, runner]) => {
  const server = await serve([TINY, '--api-key=open-sesame']);
  const words = expectedFor(TINY).words.filter(({ word }) => /^\p{L}+$/u.test(word) && word === word.normalize());
  const command = [runner(), projectPath('examples', file), words.map(({ word }) => word).join(' ')];
  const { stdout } = await timeCommand(command, { env: { WORDWELL_URL: server.url, WORDWELL_API_KEY: 'open-sesame' } });
  const { model, matrix } = JSON.parse(stdout);
  expect(model).toMatch(/^tiny@\w+$/);
  expectVector(
    matrix.flat(),
    words.flatMap(({ vector }) => vector),
  );
});

test('examples/search.ts finds a document that shares no word with the query', async () => {
  const server = await serve(['starter']);
  const command = [projectPath('node_modules/.bin/tsx'), projectPath('examples/search.ts'), 'illness and medicine'];
  const { stdout } = await timeCommand(command, { env: { WORDWELL_URL: server.url } });
  expect(stdout).toMatch(/^\S+\s+fever\s/);
});

test("the compose file's classifier labels new texts, and refuses once its model has been replaced", async () => {
  const folder = scratchFolder();
  cpSync(projectPath('models/starter.wordwell'), join(folder, 'starter.wordwell'), { recursive: true });
  const server = await serve([folder, '--reload-interval=0.1']);
  const port = await freePort();
  const script = [python(), projectPath('docker/classifier/classifier.py'), join(scratchFolder(), 'weights.json')];
  start(script, { env: { WORDWELL_URL: server.url, PORT: String(port) } });
  const classify = async (body) => (await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body })).json();

  await expect
    .poll(() => classify('Boil the rice, then add butter and salt.'), PATIENTLY)
    .toHaveProperty('label', 'food');
  expect(await classify('The patient needs medicine for the pain.')).toHaveProperty('label', 'health');
  expect(await classify('The mortgage payment is due.')).toHaveProperty('label', 'money');
  expect(await classify('A football game between two clubs.')).toHaveProperty('label', 'sport');

  await wordwell('import', TINY, '-o', join(folder, 'starter.wordwell'), '--force');
  await expect.poll(() => classify('rice'), PATIENTLY).toEqual({ error: expect.stringContaining('no longer served') });
});
