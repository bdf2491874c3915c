import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { trainClassifier } from '../../src/catalog/classifiers.js';
import { importModel } from '../../src/catalog/import-model.js';
import { startServer } from '../support/cli.js';
import { fixture, scratchFolder } from '../support/files.js';
import { jsonLines, topicRows } from '../support/labelled.js';

test('a classifier without its base model is reported, at the start and after a reload', async () => {
  const [folder, model] = [scratchFolder(), fixture('models/tiny.bin')];
  await trainClassifier(jsonLines(topicRows(90)), join(folder, 'clf.wordwell'), { model });
  const server = await startServer([folder, '--reload-interval', '0.05']);
  onTestFinished(() => server.stop('SIGKILL'));
  const readiness = async () => (await fetch(`${server.url}/readyz`)).json();
  const warnings = () => server.log().match(/until its base model/g)?.length;
  const problems = [expect.objectContaining({ model: 'clf', code: 'model_changed' })];
  const patience = { timeout: 20_000 };

  expect(server.banner).toContain('Serving nothing yet');
  expect(await readiness()).toEqual({ status: 'empty', problems });
  await importModel(model, join(folder, 'base.wordwell'));
  await expect.poll(readiness, patience).toEqual({ status: 'ready' });
  await importModel(fixture('models/tiny.vec'), join(folder, 'base.wordwell'), { overwrite: true });
  await expect.poll(readiness, patience).toEqual({ status: 'ready', problems });
  await expect.poll(warnings, patience).toBe(2);
});
