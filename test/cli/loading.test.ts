import { expect, it } from 'vitest';
import { wordwell } from '../support/cli.js';

it('loads no package but its argument parser to give help', async () => {
  const { stderr } = await wordwell(['--help'], { env: { ...process.env, NODE_DEBUG: 'esm' } });
  expect(new Set(stderr.match(/(?<=file:\S*\/node_modules\/)[@\w-]+/g))).toEqual(new Set(['commander']));
});
