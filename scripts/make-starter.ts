// Remakes models/starter.wordwell from WordNet: npm run starter [-- WORDNET_FOLDER]. models/README.md has the recipe.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runJob } from '../src/cli/job.js';
import { printInfo } from '../src/cli/print-info.js';
import { describeStore } from '../src/store/describe.js';
import { trainStore } from '../src/train/train.js';
import { wordnetCorpus } from './wordnet-corpus.js';

const TARGET = 'models/starter.wordwell';
const SETTINGS = { language: 'en', dim: 48, epochs: 15, window: 10, minn: 4, maxn: 5, bucket: 8000, maxWords: 28_000 };

const [wordnet = '/usr/share/wordnet'] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'wordwell-starter-'));
try {
  const corpus = join(scratch, 'wordnet.txt');
  writeFileSync(corpus, wordnetCorpus(wordnet));
  const manifest = await runJob((job) =>
    trainStore('fasttext', corpus, TARGET, { ...SETTINGS, ...job, overwrite: true }),
  );
  printInfo('starter', describeStore(manifest), false);
} finally {
  rmSync(scratch, { recursive: true });
}
