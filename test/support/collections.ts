import { onTestFinished } from 'vitest';
import { openModel } from '../../src/catalog/open-model.js';
import { Collections } from '../../src/search/collections.js';
import { fixture, scratchFolder } from './files.js';

/** A collection named `notes` over a model file, closed when the test ends. */
export async function testCollection({
  model: path = fixture('models/tiny.bin'),
  folder = scratchFolder(),
  ...rest
} = {}) {
  const model = await openModel(path);
  const collections = new Collections(folder);
  onTestFinished(() => collections.close().then(() => model.close()));
  return { model, collections, folder, notes: await collections.open('notes', model, rest) };
}

export const documentsOf = (...texts) => texts.map((text, at) => ({ id: `${at}`, text }));

export const idsOf = (results) => results.map(({ id }) => id);
