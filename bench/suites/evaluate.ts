// Google's analogies, which gensim ships. wordwell's time is the whole command; gensim's leaves out loading the model.
// Always the medium model: only the first 300,000 words are searched, and it has nearly as many.
import { deepStrictEqual } from 'node:assert';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SectionResult } from '../../src/evaluate/score-analogies.js';
import {
  dataStore,
  keyedVectors,
  python,
  type Result,
  readIntoCache,
  runPeer,
  type Suite,
  scratchFolder,
  timeCommand,
  WORDWELL,
} from '../harness/index.js';

const FIND_QUESTIONS = 'from gensim.test.utils import datapath; print(datapath("questions-words.txt"))';

async function compare(work: string, every: number, target?: number): Promise<Result> {
  const found = await timeCommand([python(), '-c', FIND_QUESTIONS]);
  const lines = readFileSync(found.stdout.trim(), 'utf8').split('\n');
  const file = join(scratchFolder(), 'questions.txt');
  writeFileSync(file, lines.filter((line, index) => line.startsWith(':') || index % every === 0).join('\n'));

  await readIntoCache(dataStore('medium'));
  const ours = await timeCommand([...WORDWELL, 'eval', dataStore('medium'), '--on', file, '--gensim', '--json']);
  const gensim = await runPeer<{ seconds: number; sections: unknown }>('evaluate_gensim.py', [
    keyedVectors('medium'),
    file,
  ]);
  const sections: SectionResult[] = JSON.parse(ours.stdout).results[0].sections;
  deepStrictEqual(
    sections.map(({ name, scored, correct }) => [name, correct, scored - correct]),
    gensim.sections,
  );
  return { work, unit: 's', better: 'lower', wordwell: ours.seconds, peers: { gensim: gensim.seconds }, target };
}

export default {
  analogies: () => compare('19,544 analogies', 1, 5),
  // The hard case: a tenth of the questions still has nearly all the words.
  sample: () => compare('Every tenth of them', 10),
} satisfies Suite;
