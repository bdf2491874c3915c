import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'vitest';
import { projectPath } from '../support/files.js';
import { runPage } from '../support/manual.js';

const PAGES = ['README.md', ...readdirSync(projectPath('docs')).map((name) => `docs/${name}`)].filter(
  // The training guide needs public data, so its test is among the shared ones.
  (page) => /^```(sh|console|ts)$/m.test(readFileSync(projectPath(page), 'utf8')) && page !== 'docs/training.md',
);

test.for(PAGES)('the commands and programs of %s run', async (page) => {
  await runPage(page);
});
