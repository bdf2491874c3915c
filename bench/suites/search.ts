// Collections: ranking against BM25, speed against Orama, and growth to a million documents.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as orama from '@orama/orama';
import {
  Collections,
  type Embedder,
  type Embeddings,
  embeddingAt,
  type Model,
  type NewDocument,
  openModel,
} from '../../dist/index.js';
import { seededRandom } from '../../dist/kernels/random.js';
import {
  dataFile,
  dataStore,
  defer,
  load,
  medianMs,
  once,
  privateBytes,
  type Result,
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

const K = 10;
const BATCH = 5000;
const QUERIES = 40;

const SETS = [
  { title: 'Cranfield', folder: 'cranfield', suffix: '', model: 'medium', gain: 0.02 },
  { title: 'XQuAD, English', folder: 'xquad', suffix: '.en', model: 'medium', gain: 0 },
  { title: 'XQuAD, Turkish', folder: 'xquad', suffix: '.tr', model: 'tr', gain: 0.02 },
];

async function opened(name: string): Promise<{ model: Model; collections: Collections; folder: string }> {
  const [model, folder] = [await openModel(dataStore(name)), scratchFolder()];
  const collections = new Collections(folder);
  defer(() => collections.close().then(() => model.close()));
  return { model, collections, folder };
}

/** nDCG@10 with linear gains, as trec_eval has it. */
function ndcg(folder: string, queries: NewDocument[], rankings: string[][]): number {
  const lines = readFileSync(sharedFile(`datasets/retrieval/${folder}/qrels.tsv`), 'utf8')
    .trimEnd()
    .split('\n');
  const judgements = lines.map((line) => line.split('\t'));
  const dcg = (gains: number[]): number =>
    gains.slice(0, K).reduce((sum, gain, at) => sum + gain / Math.log2(at + 2), 0);
  const scores = queries.map(({ id }, at) => {
    const gains = new Map(judgements.filter(([query]) => query === id).map(([, found, gain]) => [found, Number(gain)]));
    return dcg(rankings[at].map((found) => gains.get(found) ?? 0)) / dcg([...gains.values()].sort((a, b) => b - a));
  });
  return scores.reduce((sum, score) => sum + score) / scores.length;
}

async function quality({ title, folder, suffix, model: name, gain }: (typeof SETS)[number]): Promise<Result[]> {
  const files = ['docs', 'queries'].map((kind) => `retrieval/${folder}/${kind}${suffix}`);
  const [documents, queries] = files.map((file) => sharedRows<NewDocument>(file));
  const { model, collections } = await opened(name);
  const collection = await collections.open('documents', model);
  await collection.upsert(documents);
  const paths = files.map((file) => sharedFile(`datasets/${file}.jsonl`));
  const bm25 = ndcg(folder, queries, await runPeer('search_bm25.py', paths));
  const results: Result[] = [{ work: `nDCG@10 on ${title}: plain BM25`, unit: '', better: 'higher', wordwell: bm25 }];
  for (const mode of ['hybrid', 'keyword', 'vector'] as const) {
    const rankings: string[][] = [];
    for (const { text } of queries) rankings.push((await collection.search(text, { mode })).map(({ id }) => id));
    const target = mode === 'hybrid' ? bm25 + gain : undefined;
    results.push({ ...results[0], work: `… ${mode}`, wordwell: ndcg(folder, queries, rankings), target });
  }
  return results;
}

const corpusWords = once(() => readFileSync(dataFile('en.txt'), 'utf8').split(/\s+/));

/** Runs of the English corpus, from random places. */
function passages(count: number, words: number, seed: number): NewDocument[] {
  const [all, random] = [corpusWords(), seededRandom(seed)];
  return Array.from({ length: count }, (_, at) => {
    const start = Math.floor(random() * (all.length - words));
    return { id: `${at}`, text: all.slice(start, start + words).join(' ') };
  });
}

const queryTexts = once(() => passages(QUERIES, 6, 2).map(({ text }) => text));
const lower = (work: string, unit: string, wordwell: number): Result => ({ work, unit, better: 'lower', wordwell });

/** Through the command line and HTTP, as users would. */
async function atScale(count: number): Promise<Result[]> {
  const [file, folder] = [join(scratchFolder(), 'documents.jsonl'), scratchFolder()];
  writeFileSync(
    file,
    passages(count, 40, 1)
      .map((document) => JSON.stringify(document))
      .join('\n'),
  );
  const command = (...args: string[]): string[] => [...WORDWELL, 'collection', ...args, '--data-dir', folder];
  await readIntoCache(dataStore('medium'));
  const adding = await timeCommand(command('add', 'notes', file, '--model', dataStore('medium')));
  const reopening = await timeCommand(command('search', 'notes', queryTexts()[0]));
  const server = await startWordwell([dataStore('medium'), '--data-dir', folder]);
  const calls = queryTexts().map((query) => ({ path: '/v1/collections/notes/search', body: { query } }));
  const check = async (reply: Response): Promise<void> => assert.equal((await reply.json()).results.length, K);
  const { p50Ms } = await load(server, calls, { check, connections: 1 });
  const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  return [
    lower(`${count.toLocaleString('en-US')} documents: collection add`, 's', adding.seconds),
    lower('… its peak private memory', 'MB', adding.peakPrivateBytes / 1e6),
    lower('… on disk', 'MB', bytes / 1e6),
    { ...lower('… a new process opens it and searches', 's', reopening.seconds), target: 1 },
    lower('… hybrid search over HTTP, median', 'ms', p50Ms),
    lower("… the server's private memory", 'MB', privateBytes(server.pid) / 1e6),
  ];
}

export default {
  async quality() {
    const results: Result[] = [];
    for (const set of SETS) results.push(...(await quality(set)));
    return results;
  },

  /** Orama is handed our vectors and keeps all in memory. Our times include syncing to disk. */
  async orama() {
    const { model, collections } = await opened('medium');
    const [documents, queries] = [passages(100_000, 40, 1), queryTexts()];
    const indexWith = async (name: string, embedder: Embedder): Promise<number> => {
      const collection = await collections.open(name, { name: model.name, embedder });
      return medianMs(1, async () => {
        for (let at = 0; at < documents.length; at += BATCH) await collection.upsert(documents.slice(at, at + BATCH));
      });
    };
    await readIntoCache(dataStore('medium'));
    const withEmbedding = await indexWith('notes', model);
    const notes = collections.get('notes', model);
    const searching = await medianMs(QUERIES / 4, async (at) =>
      assert.equal((await notes.search(queries[at])).length, K),
    );

    const [embedded, asked] = [await model.embed(documents.map(({ text }) => text)), await model.embed(queries)];
    const { dimensions, fingerprint, language } = model;
    let given = 0;
    const embed = async ({ length }: readonly string[]): Promise<Embeddings> => {
      given += length;
      return { ...embedded, vectors: embedded.vectors.slice((given - length) * dimensions, given * dimensions) };
    };
    const withVectors = await indexWith('given', { dimensions, fingerprint, language, embed });

    const rows = documents.map((document, at) => ({ ...document, vector: [...embeddingAt(embedded, at)] }));
    const database = orama.create({ schema: { text: 'string', vector: `vector[${model.dimensions}]` } as const });
    const theirIndexing = await medianMs(1, () => orama.insertMultiple(database, rows, BATCH));
    const theirSearching = await medianMs(QUERIES / 4, async (at) => {
      const vector = { value: embeddingAt(asked, at), property: 'vector' };
      const { hits } = await orama.search(database, { mode: 'hybrid', term: queries[at], vector, limit: K });
      assert.ok(hits.length > 0);
    });
    const peers = { Orama: theirIndexing / 1000 };
    return [
      { ...lower('Indexing 100,000 documents, both given the vectors', 's', withVectors / 1000), peers, target: 2 },
      { ...lower('… when wordwell embeds them too', 's', withEmbedding / 1000), peers, target: 2 },
      { ...lower('… hybrid search, median', 'ms', searching), peers: { Orama: theirSearching }, target: 2 },
    ];
  },

  usual: () => atScale(100_000),
  large: () => atScale(1_000_000),
} satisfies Suite;
