// Shrinking for a domain, shrinking to a size against compress-fasttext, and serving the result.
import assert from 'node:assert/strict';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openModel } from '../../src/index.js';
import { cosine } from '../../src/model/cosine.js';
import type { Fidelity } from '../../src/store/fidelity.js';
import {
  dataFile,
  dataStore,
  once,
  type Result,
  race,
  readIntoCache,
  runPeer,
  type Suite,
  scratchFolder,
  sharedFile,
  sharedRows,
  startWordwell,
  timeCommand,
  WORDWELL,
} from '../harness/index.js';

const PHRASEBANK = 'classification/financial-phrasebank.en';
const higher = { unit: '', better: 'higher' } as const;

const wordsIn = (texts: string[]): string[] => texts.flatMap((text) => text.toLowerCase().match(/[a-z]+/g) ?? []);

async function shrink(
  model: string,
  ...flags: string[]
): Promise<{ store: string; seconds: number; bytes: number; fidelity: Fidelity }> {
  const store = join(scratchFolder(), 'small.wordwell');
  await readIntoCache(model);
  const { seconds, stdout } = await timeCommand([...WORDWELL, 'shrink', model, '-o', store, '--json', ...flags]);
  return { ...JSON.parse(stdout), store, seconds };
}

const forDomain = once(() => {
  const size = Math.floor(statSync(dataFile()).size / 80);
  return shrink(dataStore(), '--corpus', sharedFile(`datasets/${PHRASEBANK}.jsonl`), '--max-size', `${size}`);
});

async function meanCosine(parent: string, child: string, words: string[]): Promise<number> {
  const models = [await openModel(parent), await openModel(child)];
  const [theirs, ours] = models.map((model) => model.vectors(words).map(({ vector }) => vector));
  await Promise.all(models.map((model) => model.close()));
  return ours.reduce((sum, own, at) => sum + (own && theirs[at] ? cosine(own, theirs[at]) : 0), 0) / words.length;
}

/** We get half the peer's size. Its time leaves out loading the model; ours is the whole command, with the report. */
async function againstPeer(setting: 'pq' | 'fp16'): Promise<Result[]> {
  const running = wordsIn(sharedRows<{ sentence1: string }>('sts/stsb-train.en').map((pair) => pair.sentence1));
  const sets = { 'distinct words': [...new Set(running)], 'running words': running.slice(-10_000) };
  const [folder, parent] = [scratchFolder(), dataStore('medium')];
  writeFileSync(join(folder, 'words.json'), JSON.stringify(Object.values(sets)));
  const args = [dataFile('medium.bin'), join(folder, 'words.json'), join(folder, 'theirs'), setting];
  const theirs = await runPeer<{ seconds: number; bytes: number; cosines: number[] }>('shrink_compress.py', args);
  const ours = await shrink(parent, '--max-size', `${Math.floor(theirs.bytes / 2)}`);
  const against = (work: string, unit: string, wordwell: number, peer: number): Result => {
    return { work, unit, better: 'lower', wordwell, peers: { 'compress-fasttext': peer }, target: 2 };
  };
  const results = [
    against(`Size, against its ${setting} setting`, 'MB', ours.bytes / 1e6, theirs.bytes / 1e6),
    against('… time', 's', ours.seconds, theirs.seconds),
  ];
  for (const [at, [name, words]] of Object.entries(sets).entries()) {
    const wordwell = await meanCosine(parent, ours.store, words);
    results.push({ ...higher, work: `… mean cosine, ${name} of STS`, wordwell, target: theirs.cosines[at] });
  }
  return results;
}

/** Both are asked for those of the words that the shrunk model has a vector for. */
async function served(work: string, all: string[]): Promise<Result> {
  const { store } = await forDomain();
  const child = await openModel(store);
  const words = child.vectors(all).flatMap(({ word, vector }) => (vector ? [word] : []));
  await child.close();
  const calls = words.map((word) => ({ path: `/v1/vector?word=${word}` }));
  const servers = { parent: await startWordwell([dataStore()]), wordwell: await startWordwell([store]) };
  const check = async (reply: Response, at: number): Promise<void> =>
    assert.equal((await reply.json()).word, words[at]);
  const rates = await race(servers, calls, { check });
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  return { ...higher, work, unit: 'requests/s', ...rates, target: 1 };
}

export default {
  async domain() {
    const { seconds, bytes, fidelity } = await forDomain();
    const { corpus, unseen } = fidelity;
    return [
      { ...higher, work: 'Times smaller than the file', wordwell: statSync(dataFile()).size / bytes, target: 80 },
      { work: '… time', unit: 's', better: 'lower', wordwell: seconds, target: 120 },
      { ...higher, work: '… corpus words that are bit-identical', wordwell: corpus?.identical ?? 0, target: 1 },
      { ...higher, work: '… neighbour overlap', wordwell: corpus?.neighborOverlap ?? 0, target: 0.95 },
      { ...higher, work: '… held-out sentence cosine', wordwell: unseen?.sentenceCosine?.mean ?? 0, target: 0.995 },
      { ...higher, work: "… the same in fastText's pooling", wordwell: unseen?.fasttextSentenceCosine?.mean ?? 0 },
    ];
  },

  async serving() {
    const domain = wordsIn(sharedRows<{ text: string }>(PHRASEBANK).map(({ text }) => text));
    const other = wordsIn(sharedRows<{ text: string }>('retrieval/xquad/docs.en').map(({ text }) => text));
    return [await served("Serving the domain's words", domain), await served("Serving other text's words", other)];
  },

  pq: () => againstPeer('pq'),
  fp16: () => againstPeer('fp16'),
} satisfies Suite;
