import { join } from 'node:path';
import { expect, test } from 'vitest';
import { wordwell } from '../support/cli.js';
import { projectPath, scratchFolder } from '../support/files.js';

test('import says that a store is one already', async () => {
  const args = ['import', projectPath('models/starter.wordwell'), '-o', join(scratchFolder(), 'x.wordwell')];
  expect((await wordwell(args)).stderr).toContain('is a store already');
});
