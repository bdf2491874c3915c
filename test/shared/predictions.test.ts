import { statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openAny } from '../../src/catalog/open-model.js';
import { modelsWithAnswers } from '../support/expected.js';
import { shared } from '../support/files.js';
import { expectPredictions, hasPredictions } from '../support/predictions.js';

const models = ['public', 'reference'].flatMap((folder) => modelsWithAnswers(shared(`fixtures/${folder}`)));

it.each(models.filter(hasPredictions))("gives fastText's predictions for $name", expectPredictions);

it.each(models.filter(({ name }) => name.endsWith('.ftz')))('keeps $name small in its store', async ({ path }) => {
  const served = await openAny(path);
  await served.close();
  // Rows stay quantized. The constant is LMDB's own pages.
  expect(served.info.bytes).toBeLessThan(3 * statSync(path).size + 100_000);
});
