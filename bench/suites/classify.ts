// Heads against fastText supervised and TF-IDF with a linear SVM on one split, then fastText's predictions over HTTP.
// The `encoder` row needs WORDWELL_ENCODER: a transformer's folder or name, with the ONNX runtime on NODE_PATH.
// The `serving` row has a second peer if WORDWELL_FASTTEXT_SERVING names the Rust program fasttext-serving.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Example } from '../../src/classify/examples.js';
import { splitExamples } from '../../src/classify/split.js';
import type { Scores } from '../../src/index.js';
import {
  type Call,
  dataStore,
  load,
  once,
  type Result,
  readIntoCache,
  runPeer,
  type Server,
  type Suite,
  scratchFolder,
  send,
  sharedFile,
  sharedRows,
  startPeer,
  startServer,
  startWordwell,
  timeCommand,
  WORDWELL,
} from '../harness/index.js';

const SETS = {
  PhraseBank: { name: 'classification/financial-phrasebank.en', model: 'medium' },
  TFEEC: { name: 'classification/tfeec-events.tr', model: 'tr' },
  'SIB-200': { name: 'classification/sib200.en-tr', model: 'medium' },
};
type SetName = keyof typeof SETS;

async function baselines(set: SetName): Promise<{ peers: Record<string, number>; fastText: string }> {
  const folder = scratchFolder();
  const [splits, fastText] = [join(folder, 'splits.json'), join(folder, 'supervised.bin')];
  const { leakage: _, ...rows } = splitExamples(sharedRows<Example>(SETS[set].name));
  writeFileSync(splits, JSON.stringify(rows));
  return { peers: await runPeer('classify_baselines.py', [splits, fastText]), fastText };
}
const onPhraseBank = once(() => baselines('PhraseBank'));

async function trained(set: SetName, model: string, peers?: Record<string, number>): Promise<Result[]> {
  const [data, output] = [sharedFile(`datasets/${SETS[set].name}.jsonl`), join(scratchFolder(), 'head.wordwell')];
  const command = [...WORDWELL, 'classifier', 'train', data, '--model', model, '-o', output, '--json'];
  if (peers) await readIntoCache(model);
  const { seconds, stdout } = await timeCommand(command);
  const { macroF1, byLanguage }: Scores = JSON.parse(stdout).test;
  const score = (work: string, wordwell: number): Result => ({ work, unit: '', better: 'higher', wordwell });
  const languages = Object.entries(byLanguage).map(([language, own]) => score(`… in ${language}`, own.macroF1));
  return [
    { ...score(`Macro-F1 on ${set}`, macroF1), peers, target: peers && 1 },
    ...(languages.length > 1 ? languages : []),
    { work: '… training, whole command', unit: 's', better: 'lower', wordwell: seconds, target: peers && 5 },
  ];
}

async function eachSet(measure: (set: SetName) => Promise<Result[]>): Promise<Result[]> {
  const results: Result[] = [];
  for (const set of Object.keys(SETS) as SetName[]) results.push(...(await measure(set)));
  return results;
}

async function rustRate(model: string, batches: string[][], ours: Server): Promise<number> {
  const program = process.env.WORDWELL_FASTTEXT_SERVING as string;
  const command = (port: string): string[] => [program, '--model', model, '--port', port, '--workers', '1'];
  const server = await startServer(command, { ready: { path: '/predict', body: ['a'] } });
  const calls = batches.map((body) => ({ path: '/predict', body }));
  const check = async (reply: Response, at: number): Promise<void> => {
    const expected = await labelsOf(await send(ours, classifying(batches[at])));
    assert.deepEqual(
      (await reply.json()).map(([[label]]: string[][]) => label),
      expected,
    );
  };
  return (await load(server, calls, { check })).perSecond;
}

const classifying = (texts: string[]): Call => ({ path: '/v1/classify', body: { texts } });
const labelsOf = async (reply: Response): Promise<string[]> =>
  (await reply.json()).results.map(({ labels }: { labels: { label: string }[] }) => labels[0].label);

export default {
  quality: () =>
    eachSet(async (set) => {
      const { peers } = await (set === 'PhraseBank' ? onPhraseBank() : baselines(set));
      return trained(set, dataStore(SETS[set].model), peers);
    }),

  async encoder() {
    const encoder = process.env.WORDWELL_ENCODER;
    return encoder ? eachSet((set) => trained(set, encoder)) : [];
  },

  async serving() {
    const { fastText: model } = await onPhraseBank();
    const [ours, theirs] = [
      await startWordwell([model]),
      await startPeer('classify_fasttext', { env: { MODEL: model } }),
    ];
    const texts = sharedRows<Example>(SETS.PhraseBank.name).map(({ text }) => text.toLowerCase());
    const results: Result[] = [];
    for (const size of [1, 256]) {
      const batches = Array.from({ length: texts.length / size }, (_, at) => texts.slice(at * size, (at + 1) * size));
      const calls = batches.map(classifying);
      const check = async (reply: Response, at: number): Promise<void> =>
        assert.deepEqual(await labelsOf(reply), await labelsOf(await send(theirs, calls[at])));
      const wordwell = (await load(ours, calls, { check })).perSecond;
      const row = { work: `Prediction, ${size} a request`, unit: 'requests/s', better: 'higher', wordwell } as const;
      results.push({ ...row, peers: { fastText: (await load(theirs, calls, { check })).perSecond }, target: 2 });
      if (!process.env.WORDWELL_FASTTEXT_SERVING) continue;
      results.push({ ...row, peers: { 'fasttext-serving': await rustRate(model, batches, ours) } });
    }
    return results;
  },
} satisfies Suite;
