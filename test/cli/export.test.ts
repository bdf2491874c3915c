import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { wordwell } from '../support/cli.js';
import { fixture, scratchFile, scratchFolder } from '../support/files.js';
import { readAll } from '../support/model-files.js';

test('writes the format asked for and says what it leaves out', async () => {
  const output = join(scratchFolder(), 'out.bin');
  const { stdout } = await wordwell(['export', fixture('models/tiny.bin'), '-o', output, '--format', 'word2vec']);
  expect(stdout).toMatch(/^Wrote \d+ words.*n-grams are left out/s);
  expect((await readAll(output)).facts.format).toBe('word2vec-binary');
});

test('never writes over its source', async () => {
  const source = scratchFile('a.vec', 'a 1.0 2.0\n');
  const { status, stderr } = await wordwell(['export', source, '-o', source, '--force']);
  expect([status, readFileSync(source, 'utf8')]).toEqual([1, 'a 1.0 2.0\n']);
  expect(stderr).toContain('is the model itself');
});
