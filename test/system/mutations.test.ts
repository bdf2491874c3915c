import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { modelsWithAnswers } from '../support/expected.js';
import { fixture, projectPath, scratchFolder } from '../support/files.js';
import { jsonLines, topicRows } from '../support/labelled.js';
import { run, wordwell } from '../support/services.js';

const ROUNDS = 200;

test('damaged copies of our own files are read or refused, with no crash, hang or huge allocation', async () => {
  const [folder, rows] = [scratchFolder(), topicRows(20)];
  const files = {
    ...Object.fromEntries(modelsWithAnswers().map(({ name, path }) => [name, readFileSync(path)])),
    'tiny.vec.gz': gzipSync(readFileSync(fixture('models/tiny.vec'))),
    'rows.csv': `text,label\n${rows.map(({ text, label }) => `"${text}",${label}\n`).join('')}`,
    'rows.jsonl': readFileSync(jsonLines(rows)),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  for (const name of ['tiny.w2v', 'tiny.txt'])
    await wordwell('export', fixture('models/tiny.bin'), '-o', join(folder, name));

  const node = [process.execPath, '--max-old-space-size=256', '--import', 'tsx'];
  const seed = process.env.WORDWELL_SEED ?? '1';
  const output = await run('timeout', '600', ...node, projectPath('test/system/mutate.ts'), folder, seed, `${ROUNDS}`);
  const { read, refused, faults, peakMegabytes } = JSON.parse(output);
  expect(faults).toEqual([]);
  expect(Math.min(read, refused)).toBeGreaterThan(ROUNDS);
  expect(peakMegabytes).toBeLessThan(1000);
});
