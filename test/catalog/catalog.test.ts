import { expect, it } from 'vitest';
import { Catalog } from '../../src/catalog/catalog.js';
import { rowsOf, storeOf } from '../support/rows.js';

const planned = async (name, value) => ({ name, folder: await storeOf(rowsOf([['a', [value]]])), stamp: `${value}` });
const [one, two, newOne] = await Promise.all([planned('one', 1), planned('two', 2), planned('one', 3)]);

async function catalogOf(models, options = {}, complete = true) {
  const catalog = new Catalog(options);
  await catalog.apply({ complete, models, problems: [] });
  return catalog;
}
const valueFrom = (catalog, name) => catalog.pick('words', name).words.vector('a').vector[0];

it('needs a name only when it cannot tell', async () => {
  expect(valueFrom(await catalogOf([one]))).toBe(1);
  expect(valueFrom(await catalogOf([one, two], { defaultModel: 'two' }))).toBe(2);
  const both = await catalogOf([one, two], { aliases: [['small', 'two']] });
  expect(valueFrom(both, 'small')).toBe(2);
  expect(() => valueFrom(both)).toThrow(/The models are: one, two, small/);
});

it('never answers from another model than the one that was meant', async () => {
  const loading = await catalogOf([one], {}, false);
  expect(valueFrom(loading, 'one')).toBe(1);
  for (const name of [undefined, 'two']) expect(() => valueFrom(loading, name)).toThrow(/still being loaded/);
  const lacking = await catalogOf([one], { defaultModel: 'two' });
  expect(() => valueFrom(lacking)).toThrow(/no model "two"/);
});

it('refuses a pinned version once it is gone, but lets work on it finish', async () => {
  const catalog = await catalogOf([one]);
  const { words, fingerprint } = catalog.pick('words');
  expect(valueFrom(catalog, `one@${fingerprint}`)).toBe(1);
  const switched = catalog.apply({ complete: true, models: [newOne], problems: [] });
  const job = catalog.hold(switched.then(() => new Promise(setImmediate)).then(() => words.vector('a').vector[0]));
  expect([await job, valueFrom(catalog)]).toEqual([1, 3]);
  expect(() => valueFrom(catalog, `one@${fingerprint}`)).toThrow(expect.objectContaining({ code: 'model_changed' }));
  await catalog.close();
  expect(() => words.vector('a')).toThrow(/closed/);
});
