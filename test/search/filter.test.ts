import { expect, test } from 'vitest';
import { idsOf, testCollection } from '../support/collections.js';

/** Each cell is written by itself, so that the column spans segments. */
async function columnOf(cells) {
  const { notes } = await testCollection();
  for (const cell of cells) await notes.upsert([{ id: cell || 'empty', text: 'tea', metadata: { Fiyat: cell } }]);
  return { notes, find: async (condition) => idsOf(await notes.search('tea', { filter: { Fiyat: condition } })) };
}

test.for([
  [['1.500', '99,90', '300', '', 'yok'], { $lt: 100 }, ['99,90']],
  [['1.500', '1.250,50 TL', '₺300'], { $gt: 1000 }, ['1.500', '1.250,50 TL']],
  [['1.500', '99,90'], 1500, ['1.500']],
  [['1.500', '99.90', '1,500'], { $lt: 100 }, ['1.500', '99.90']],
  [['1.500', '300'], { $lt: 2000 }, ['1.500', '300']],
  [['15.03.2024', '01.12.2023', '2.1.2025 9:05', ''], { $gte: '2024-01-01' }, ['15.03.2024', '2.1.2025 9:05']],
  [['15.03.2024', '2023-12-01', '20.01.2023'], { $lt: '01.01.2024' }, ['2023-12-01', '20.01.2023']],
  [['3/4/2024', '3/15/2024'], { $lt: '2024-03-10' }, ['3/4/2024']],
  [['3/4/2024', '15/3/2024'], '2024-04-03', ['3/4/2024']],
  [['DOĞRU', 'YANLIŞ', 'TRUE', 'FALSE'], true, ['DOĞRU', 'TRUE']],
  [['DOĞRU', 'YANLIŞ', 'yanlış', 'FALSE'], false, ['YANLIŞ', 'yanlış', 'FALSE']],
  [['12 kg', '7'], { $gt: 1, $ne: '12 kg' }, ['7']],
  [['apple', 'pear'], { $gt: 'b' }, ['pear']],
])('among the cells %j, %j finds %j', async ([cells, condition, ids]) => {
  expect(await (await columnOf(cells)).find(condition)).toEqual(ids);
});

test.for([
  [['1.500', '300'], { $lt: 100 }, '"1.500" could be 1.5 or 1500'],
  [['1.500', '9,9', '9.9'], { $ne: 1500 }, '"1.500" could be'],
  [['3/4/2024'], { $lt: '2024-04-01' }, 'could be 2024-04-03 or 2024-03-04'],
  [['2024-01-01'], { $lt: '3/4/2024' }, 'the day or the month first'],
  [['3/15/24'], { $lt: '2024-04-01' }, 'cannot be read as a date'],
  [['12 kg'], { $gt: 1 }, 'cannot be read as a number'],
])('among the cells %j, %j is refused', async ([cells, condition, message]) => {
  await expect((await columnOf(cells)).find(condition)).rejects.toThrow(message);
});

test('a deleted value neither raises a doubt nor settles one', async () => {
  const { notes, find } = await columnOf([]);
  await notes.upsert(
    ['1.500', '9.9', '9,9', '1 kg', '7', '8'].map((id) => ({ id, text: 'tea', metadata: { Fiyat: id } })),
  );
  await notes.delete(['9.9', '1 kg']);
  expect(await find({ $gt: 100 })).toEqual(['1.500']);
});

test('names the keys when a filter has one that no document has', async () => {
  const { notes } = await columnOf(['1']);
  const search = (filter, strictKeys?) => notes.search('tea', { filter, strictKeys });
  await expect(search({ $or: [{ FİYAT: { $ne: 1 } }] })).rejects.toThrow('Did you mean "Fiyat"?');
  await expect(search({ price: 1 }, true)).rejects.toThrow('no document has the key "price". The keys are: "Fiyat".');
  expect(await search({ price: { $ne: 1 } })).toHaveLength(1);
});
