// Training, as a whole command, against each method's reference tools: same text, settings, epochs and threads.
// Rows are named like `fasttext-skipgram-en-100`. WORDWELL_EPOCHS shortens the runs, for both sides alike.
// The GloVe rows have a peer if WORDWELL_GLOVE names the folder that holds Stanford's programs.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { openModel } from '../../src/catalog/open-model.js';
import { spearman } from '../../src/evaluate/statistics.js';
import { type Pair, readTestSet } from '../../src/evaluate/test-set.js';
import { cosine } from '../../src/model/cosine.js';
import { lowerCase } from '../../src/text/casing.js';
import { tokenize } from '../../src/text/tokenize.js';
import {
  benchPath,
  dataFile,
  type Result,
  runPeer,
  type Suite,
  scratchFolder,
  settings,
  timeCommand,
  WORDWELL,
} from '../harness/index.js';

type Language = keyof typeof TEST_SETS;
type Vectors = Map<string, Float32Array>;

const shared = (path: string): string => benchPath('../../shared', path);

const TEST_SETS = {
  en: {
    'WordSim-353': shared('fixtures/public/wordsim353.tsv'),
    'SimLex-999': shared('fixtures/public/simlex999.txt'),
    'Rare Words': shared('datasets/word-similarity/rare-words.en.tsv'),
  },
  tr: {
    'AnlamVer similarity': shared('datasets/word-similarity/anlamver-similarity.tr.tsv'),
    'AnlamVer relatedness': shared('datasets/word-similarity/anlamver-relatedness.tr.tsv'),
  },
};
const PEERS = {
  'fasttext-skipgram': ['fastText', 'gensim'],
  'fasttext-cbow': ['fastText', 'gensim'],
  'word2vec-skipgram': ['gensim'],
  'word2vec-cbow': ['gensim'],
  glove: process.env.WORDWELL_GLOVE ? ['Stanford'] : [],
};
const THREADS = String(availableParallelism());
const ALLOWED_SHORTFALL = 0.02;
const SUBWORD_GAIN = 0.05;

/** The peers only split at spaces, so everyone gets text that is already cut and lower-cased. */
function corpusOf(language: Language): string {
  if (language === 'en') return dataFile('en.txt');
  const path = join(settings.dataFolder, 'tr-tokens.txt');
  if (existsSync(path)) return path;
  const folder = shared('datasets/corpus');
  const lines = readdirSync(folder).flatMap((file) => `${gunzipSync(readFileSync(join(folder, file)))}`.split('\n'));
  writeFileSync(path, lines.map((line) => lowerCase(tokenize(line).join(' '), 'tr')).join('\n'));
  return path;
}

async function pairsOf(path: string, language: Language): Promise<Pair[]> {
  const pairs = (await readTestSet(path, {})).items as Pair[];
  const lower = (word: string): string => lowerCase(word, language);
  return pairs.map(({ first, second, score }) => ({ first: lower(first), second: lower(second), score }));
}

const wordsOf = (pairs: Pair[]): string[] => [...new Set(pairs.flatMap(({ first, second }) => [first, second]))];

async function vectorsOf(store: string, words: string[]): Promise<Vectors> {
  const model = await openModel(store);
  const results = model.vectors(words, { verbatim: true });
  await model.close();
  return new Map(results.flatMap(({ vector }, at) => (vector ? [[words[at], vector]] : [])));
}

const covers = (vectors: Vectors, { first, second }: Pair): boolean => vectors.has(first) && vectors.has(second);

/** A pair that is not covered counts as a similarity of 0. */
function correlation(vectors: Vectors, pairs: Pair[]): number {
  const similarities = pairs.map(({ first, second }) => {
    const [a, b] = [vectors.get(first), vectors.get(second)];
    return a && b ? cosine(a, b) : 0;
  });
  const scores = pairs.map(({ score }) => score);
  return spearman(scores, similarities) ?? 0;
}

async function compare(method: keyof typeof PEERS, language: Language, dim: string): Promise<Result[]> {
  const [algorithm, architecture] = method.split('-');
  const epochs = process.env.WORDWELL_EPOCHS ?? (method === 'glove' ? '25' : '5');
  const [corpus, folder] = [corpusOf(language), scratchFolder()];
  const sets = await Promise.all(Object.values(TEST_SETS[language]).map((path) => pairsOf(path, language)));
  const [words, wordFile, store] = [wordsOf(sets.flat()), join(folder, 'words'), join(folder, 'model.wordwell')];
  writeFileSync(wordFile, words.join('\n'));

  const flags = ['--pretokenized', '--min-count', '5', '--dim', dim, '--epochs', epochs, '--threads', THREADS];
  if (architecture) flags.push('--architecture', architecture);
  const { seconds } = await timeCommand([...WORDWELL, 'train', algorithm, corpus, '-o', store, ...flags]);
  const ours = await vectorsOf(store, words);
  const peers: { name: string; seconds: number; vectors: Vectors }[] = [];
  for (const name of PEERS[method]) {
    const args = [name, algorithm, architecture ?? '-', corpus, folder, dim, epochs, THREADS, wordFile];
    const run = await runPeer<{ seconds: number; vectors: [string, number[]][] }>('train.py', args);
    const vectors = new Map(run.vectors.map(([word, vector]) => [word, Float32Array.from(vector)]));
    peers.push({ name, seconds: run.seconds, vectors });
  }
  rmSync(folder, { recursive: true });

  const work = `${method}, ${language}, ${dim} dimensions, ${epochs} epochs`;
  const times = Object.fromEntries(peers.map((peer) => [peer.name, peer.seconds]));
  const speed: Result = { work, unit: 's', better: 'lower', wordwell: seconds, peers: times, target: peers[0] && 2 };
  const fastest = peers.toSorted((a, b) => a.seconds - b.seconds).at(0);
  const quality = Object.keys(TEST_SETS[language]).map((name, at): Result => {
    const pairs = sets[at].filter((pair) => covers(ours, pair) && covers(fastest?.vectors ?? ours, pair));
    const theirs = fastest && correlation(fastest.vectors, pairs);
    return {
      work: `… Spearman on ${name}${fastest ? ` (${fastest.name} ${theirs?.toFixed(3)})` : ''}`,
      unit: '',
      better: 'higher',
      wordwell: correlation(ours, pairs),
      target: theirs && theirs - ALLOWED_SHORTFALL,
    };
  });
  return [speed, ...quality];
}

async function subwords(): Promise<Result[]> {
  const folder = scratchFolder();
  const [plain, file, learned] = ['plain.wordwell', 'plain.vec', 'learned.wordwell'].map((name) => join(folder, name));
  await timeCommand([...WORDWELL, 'train', 'word2vec', corpusOf('en'), '-o', plain, '--architecture', 'skipgram']);
  await timeCommand([...WORDWELL, 'export', plain, '-o', file]);
  const { seconds } = await timeCommand([...WORDWELL, 'import', file, '-o', learned, '--learn-subwords']);
  const pairs = await pairsOf(TEST_SETS.en['Rare Words'], 'en');
  const [before, after] = [await vectorsOf(plain, wordsOf(pairs)), await vectorsOf(learned, wordsOf(pairs))];
  const covered = pairs.filter((pair) => covers(after, pair)).length;
  const baseline = correlation(before, pairs);
  const score = { unit: '', better: 'higher' } as const;
  return [
    { work: 'Import with --learn-subwords', unit: 's', better: 'lower', wordwell: seconds },
    { ...score, work: '… Rare Words pairs covered', wordwell: covered, target: pairs.length },
    {
      ...score,
      work: `… Spearman on Rare Words (${baseline.toFixed(3)} without)`,
      wordwell: correlation(after, pairs),
      target: baseline + SUBWORD_GAIN,
    },
  ];
}

const suite: Suite = { subwords };
for (const method of Object.keys(PEERS) as (keyof typeof PEERS)[]) {
  for (const language of ['en', 'tr'] as const) {
    for (const dim of ['100', '300']) suite[`${method}-${language}-${dim}`] = () => compare(method, language, dim);
  }
}
export default suite;
