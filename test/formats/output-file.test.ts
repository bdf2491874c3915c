import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createFile } from '../../src/formats/output-file.js';
import { scratchFolder } from '../support/files.js';

test('takes over what a killed run left, and refuses a second writer meanwhile', async () => {
  const folder = scratchFolder();
  const file = join(folder, 'out.vec');
  writeFileSync(join(folder, '.out.vec.unfinished'), 'left by a run that was killed');
  await createFile(file, {}, async (output) => {
    await expect(createFile(file, {}, async () => {})).rejects.toThrow('being written by another process');
    await output.write('whole');
  });
  expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['out.vec'], 'whole']);
});
