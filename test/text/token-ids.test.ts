import { getEncoding } from 'js-tiktoken';
import { expect, test } from 'vitest';
import { decodeTokenIds } from '../../src/text/token-ids.js';

test('decodes every id as tiktoken does, tells the size first, and lets other work run', async () => {
  const ids = Array.from({ length: 100_256 }, (_, id) => id);
  const sizes = [];
  const options = { field: 'input', admit: (bytes) => sizes.push(bytes) };
  expect(await decodeTokenIds([[15339, 100_257], [], [1917]], options)).toEqual(['hello', '', ' world']);
  expect(sizes).toEqual([11]);

  let paused = false;
  setImmediate(() => {
    paused = true;
  });
  const [text] = await decodeTokenIds(Array(10).fill(ids), options);
  expect(paused).toBe(true);
  expect(text === getEncoding('cl100k_base').decode(ids)).toBe(true);
});
