// Remakes models/starter.wordwell from WordNet: npm run starter [-- WORDNET_FOLDER]. models/README.md has the recipe.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runJob } from '../src/cli/job.js';
import { printInfo } from '../src/cli/print-info.js';
import { openModel, shrinkModel, trainStore } from '../src/index.js';
import { describeStore } from '../src/store/describe.js';
import { wordnetCorpus } from './wordnet-corpus.js';

const TARGET = 'models/starter.wordwell';
const TRAINING = { language: 'en', dim: 96, epochs: 20, window: 10, minn: 4, maxn: 5, minCount: 4 };
/** With its index stored, so that a newcomer's first search is as quick as the others. */
const SHRINKING = { maxSize: 10_000_000, index: true, overwrite: true };

const [wordnet = '/usr/share/wordnet'] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'wordwell-starter-'));
try {
  const [corpus, whole] = [join(scratch, 'wordnet.txt'), join(scratch, 'wordnet.wordwell')];
  writeFileSync(corpus, wordnetCorpus(wordnet));
  await runJob((job) => trainStore('fasttext', corpus, whole, { ...TRAINING, ...job }));
  const parent = await openModel(whole);
  const manifest = await runJob((job) => shrinkModel(parent, TARGET, { ...SHRINKING, ...job }));
  await parent.close();
  printInfo('starter', describeStore(manifest), false);
} finally {
  rmSync(scratch, { recursive: true });
}
