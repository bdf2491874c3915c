// Text vectors against fastText's get_sentence_vector: quality on STS, then speed on one core.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { spearman } from '../../src/evaluate/statistics.js';
import { openModel, type Pooling, similarities } from '../../src/index.js';
import {
  assertClose,
  benchPath,
  type Call,
  dataFile,
  dataStore,
  load,
  once,
  python,
  type Result,
  readIntoCache,
  runPeer,
  SERVER_CORE,
  type Suite,
  scratchFolder,
  send,
  sharedRows,
  startPeer,
  startWordwell,
  timeCommand,
  turkishCorpus,
  WORDWELL,
} from '../harness/index.js';

const LINES = 100_000;
const BATCH_TEXTS = 256;

interface Pair {
  readonly sentence1: string;
  readonly sentence2: string;
  readonly score: number;
}

interface Pass {
  readonly seconds: number;
  readonly last: number[];
}

const linesOf = (path: string): string[] => readFileSync(path, 'utf8').trimEnd().split('\n');
const pairsOf = (name: string): Pair[] => sharedRows(`sts/${name}`);
const english = once(() => linesOf(dataFile('en.txt')).slice(0, LINES));

function fileOf(texts: string[]): string {
  const path = join(scratchFolder(), 'texts.txt');
  writeFileSync(path, texts.join('\n'));
  return path;
}

/** The peer's figure is our `fasttext` pooling, which the tests hold to fastText's bits. */
async function sts(language: string, name: string, target: (peer: number) => number): Promise<Result[]> {
  const model = await openModel(dataStore(name));
  const pairs = pairsOf(`stsb-dev.${language}`);
  const texts = pairs.map((pair) => [pair.sentence1, pair.sentence2]);
  const score = async (pooling: Pooling): Promise<number> => {
    const cosines = (await similarities(model, texts, { pooling })).map((cosine) => cosine ?? 0);
    const scores = pairs.map((pair) => pair.score);
    return spearman(cosines, scores) ?? 0;
  };
  const [ours, theirs] = [await score('default'), await score('fasttext')];
  await model.close();
  const row = { unit: '', better: 'higher' } as const;
  return [
    { ...row, work: `STS dev, ${language}`, wordwell: ours, target: target(theirs) },
    { ...row, work: `STS dev, ${language}, fastText's pooling`, wordwell: theirs },
  ];
}

/** Each side sees each text once in a new process, so our time includes filling the cache of words. */
async function inProcess(work: string, name: string, texts: string[]): Promise<Result[]> {
  const file = fileOf(texts);
  const millions = texts.reduce((sum, text) => sum + text.split(' ').length, 0) / 1e6;
  const options = { cores: SERVER_CORE, env: { MODEL: dataFile(`${name}.bin`) } };
  const theirs = await runPeer<Pass>('embed_fasttext.py', [file], options);
  const script = [process.execPath, '--import', 'tsx', benchPath('peers/embed-wordwell.ts'), dataStore(name), file];
  const results: Result[] = [];
  for (const pooling of ['default', 'fasttext']) {
    await readIntoCache(dataStore(name));
    const ours: Pass = JSON.parse((await timeCommand([...script, pooling], options)).stdout);
    if (pooling === 'fasttext') assertClose(ours.last, theirs.last, 0);
    results.push({
      work: `${work}, ${millions.toPrecision(2)}M tokens, ${pooling} pooling`,
      unit: 'M tokens/s',
      better: 'higher',
      wordwell: millions / ours.seconds,
      peers: { fastText: millions / theirs.seconds },
      target: 4,
    });
  }
  return results;
}

const wordwell = once(() => startWordwell([dataStore('medium')]));
const fastText = once(() => startPeer('embed_fasttext', { env: { MODEL: dataFile('medium.bin') } }));

async function valuesOf(reply: Response): Promise<number[]> {
  const decode = (text: string): number[] => [...new Float32Array(Uint8Array.from(Buffer.from(text, 'base64')).buffer)];
  return (await reply.json()).data.flatMap(({ embedding }: { embedding: string | number[] }) =>
    typeof embedding === 'string' ? decode(embedding) : embedding,
  );
}

async function overHttp(size: number): Promise<Result[]> {
  const results: Result[] = [];
  for (const encoding_format of ['base64', 'float']) {
    const call = (index: number, pooling?: Pooling): Call => {
      const input = english().slice(index * size, (index + 1) * size);
      return { path: '/v1/embeddings', body: { input, encoding_format, pooling } };
    };
    const calls = Array.from({ length: Math.floor(LINES / size) }, (_, index) => call(index));
    // The default vectors differ from fastText's by design, so the two are compared on its pooling.
    const check = async (reply: Response, index: number): Promise<void> => {
      const expected = await valuesOf(await send(await wordwell(), call(index, 'fasttext')));
      assertClose(await valuesOf(await send(await fastText(), call(index))), expected);
      assert.equal((await valuesOf(reply)).length, expected.length);
    };
    results.push({
      work: `HTTP, ${size} a request, ${encoding_format}`,
      unit: 'requests/s',
      better: 'higher',
      wordwell: (await load(await wordwell(), calls, { check, checks: 2 })).perSecond,
      peers: { fastText: (await load(await fastText(), calls, { check, checks: 2 })).perSecond },
      target: 3,
    });
  }
  return results;
}

export default {
  sts: async () => [...(await sts('en', 'medium', () => 0.76)), ...(await sts('tr', 'tr', (peer) => peer + 0.1))],
  english: () => inProcess('English', 'medium', english()),
  turkish: () => inProcess('Turkish', 'tr', turkishCorpus().slice(0, LINES)),
  short() {
    const sentences = new Set(pairsOf('stsb-train.en').flatMap((pair) => [pair.sentence1, pair.sentence2]));
    return inProcess('STS sentences', 'medium', [...sentences]);
  },
  single: () => overHttp(1),
  batch: () => overHttp(BATCH_TEXTS),

  async command() {
    const [file, folder] = [fileOf(english()), scratchFolder()];
    const options = { cores: SERVER_CORE, env: { MODEL: dataFile('medium.bin') } };
    const script = [python(), benchPath('peers/embed_fasttext.py'), file, join(folder, 'theirs.npy')];
    await readIntoCache(dataStore('medium'), dataFile('medium.bin'));
    const ours = await timeCommand(
      [...WORDWELL, 'embed', dataStore('medium'), file, '-o', join(folder, 'ours.npy')],
      options,
    );
    const peers = { fastText: (await timeCommand(script, options)).seconds };
    return {
      work: 'English file to .npy, with start',
      unit: 's',
      better: 'lower',
      wordwell: ours.seconds,
      peers,
      target: 2,
    };
  },
} satisfies Suite;
