// Exact search against gensim and faiss, approximate search against hnswlib, and what searching costs other requests.
import assert from 'node:assert/strict';
import { closeSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { type NeighborOptions, openModel, setThreadCount } from '../../dist/index.js';
import { seededRandom } from '../../dist/kernels/random.js';
import { temporaryIndex } from '../../dist/store/index-file.js';
import {
  assertClose,
  benchPath,
  type Call,
  dataStore,
  defer,
  keyedVectors,
  load,
  madeBy,
  once,
  privateBytes,
  python,
  type Result,
  readIntoCache,
  runPeer,
  type Suite,
  scratchFolder,
  send,
  settings,
  startPeer,
  startWordwell,
} from '../harness/index.js';
import { type Point, recallPlot } from '../harness/plot.js';

const K = 10;
const QUERIES = 2000;
const FREQUENT_WORDS = 10_000;
const BATCH = 256;
/** gensim takes a tenth of a second or more for each. */
const SINGLE_QUERIES = 50;
const THREAD_COUNTS = [1, availableParallelism()];

interface Query {
  readonly word: string;
  /** −1 for an unknown word. */
  readonly rank: number;
  readonly vector: number[];
}
type List = readonly { readonly similarity: number }[];
interface PeerRun {
  readonly milliseconds: Record<number, number>;
  readonly similarities: number[][];
}

const model = once(async () => {
  const opened = await openModel(dataStore());
  defer(() => opened.close());
  return opened;
});

/** Frequent and random words in turn; one in ten gets an ending that makes it unknown. */
const queries = once(async (): Promise<Query[]> => {
  const opened = await model();
  const { vocabulary } = opened.store;
  const random = seededRandom(2027);
  const vector = new Float32Array(opened.dimensions);
  return Array.from({ length: QUERIES }, (_, at) => {
    const known = vocabulary.word(Math.floor(random() * (at % 2 ? FREQUENT_WORDS : vocabulary.size)));
    const word = `${Buffer.from(known)}${at % 20 >= 18 ? 'ishness' : ''}`;
    return { word, rank: opened.require(word, vector).rank, vector: [...vector] };
  });
});
const words = once(async () => (await queries()).map(({ word }) => word));
/** The `exact` and `batch` rows check these answers against gensim's and faiss's. */
const truths = once(async () => (await (await model()).neighborsBatch(await words())) as List[]);

async function queriesFile(count: number): Promise<string> {
  const path = join(scratchFolder(), 'queries.json');
  writeFileSync(path, JSON.stringify((await queries()).slice(0, count)));
  return path;
}

const hnswlibIndex = (): string =>
  madeBy(`${settings.model}.hnswlib`, (path) => [python(), benchPath('peers/build_hnswlib.py'), keyedVectors(), path]);
const hnswlib = once(async () => {
  const env = { MODEL: keyedVectors(), INDEX: hnswlibIndex(), QUERIES: await queriesFile(QUERIES) };
  return startPeer('neighbors_hnswlib', { env });
});
const wordwell = once(() => startWordwell([dataStore()]));

const similaritiesOf = (list: List): number[] => list.map(({ similarity }) => similarity);
const callFor = (word: string, more = ''): Call => ({ path: `/v1/neighbors?word=${encodeURIComponent(word)}${more}` });

/** A neighbour counts if it is as close as the true tenth, so that ties cost neither side anything. */
async function recallOf(lists: readonly List[]): Promise<number> {
  const floors = (await truths()).map((truth) => truth[K - 1].similarity - 1e-6);
  return lists.flatMap((list, at) => list.filter(({ similarity }) => similarity >= floors[at])).length / (K * QUERIES);
}

async function askEach(count: number, options?: NeighborOptions): Promise<List[]> {
  const [opened, lists] = [await model(), [] as List[]];
  for (const word of (await words()).slice(0, count)) lists.push(await opened.neighbors(word, options));
  return lists;
}

/** Runs a job twice, the first time to start the threads and map the pages. */
async function timed(threads: number, job: () => Promise<List[]>): Promise<{ lists: List[]; milliseconds: number }> {
  setThreadCount(threads);
  await readIntoCache(dataStore());
  await job();
  const started = performance.now();
  const lists = await job();
  return { lists, milliseconds: (performance.now() - started) / lists.length };
}

/** Our time and the peer's for a query, at each thread count. */
async function exactTimes(peer: string, count: number, job: () => Promise<List[]>): Promise<[number, number][]> {
  const theirs = await runPeer<PeerRun>('neighbors_exact.py', [peer, keyedVectors(), await queriesFile(count)]);
  const times: [number, number][] = [];
  for (const threads of THREAD_COUNTS) {
    const { lists, milliseconds } = await timed(threads, job);
    assertClose(lists.flatMap(similaritiesOf), theirs.similarities.flat());
    times.push([milliseconds, theirs.milliseconds[threads]]);
  }
  return times;
}

async function tryWordwell(recall: number): Promise<Point & { lists: List[] }> {
  const { lists, milliseconds } = await timed(1, () => askEach(QUERIES, { search: 'approximate', recall }));
  return { recall: await recallOf(lists), perSecond: 1000 / milliseconds, lists };
}

async function tryHnswlib(ef: number): Promise<Point & { lists: List[] }> {
  const { seconds, lists } = await (await send(await hnswlib(), { path: `/try?ef=${ef}` })).json();
  return { recall: await recallOf(lists), perSecond: QUERIES / seconds, lists };
}

/** The highest ef, to within 3%, that gives hnswlib no more than this recall. */
async function efFor(recall: number): Promise<number> {
  let [low, high] = [K, 4 * K];
  while ((await tryHnswlib(high)).recall <= recall) [low, high] = [high, 2 * high];
  while (high - low > Math.max(1, 0.03 * low)) {
    const middle = Math.round((low + high) / 2);
    if ((await tryHnswlib(middle)).recall <= recall) low = middle;
    else high = middle;
  }
  return low;
}

const repeats =
  (lists: readonly List[]) =>
  async (reply: Response, at: number): Promise<void> =>
    assertClose(similaritiesOf((await reply.json()).neighbors), similaritiesOf(lists[at]));

export default {
  async exact() {
    const times = await exactTimes('gensim', SINGLE_QUERIES, () => askEach(SINGLE_QUERIES));
    return times.map(([ours, gensim], at): Result => {
      const work = `Exact, one query, threads: ${THREAD_COUNTS[at]}`;
      return { work, unit: 'ms', better: 'lower', wordwell: ours, peers: { gensim }, target: 10 };
    });
  },

  async batch() {
    const [opened, asked] = [await model(), (await words()).slice(0, BATCH)];
    const times = await exactTimes('faiss', BATCH, () => opened.neighborsBatch(asked) as Promise<List[]>);
    return times.map(([ours, faiss], at): Result => {
      const work = `Exact, batch of ${BATCH}, threads: ${THREAD_COUNTS[at]}`;
      return { work, unit: 'ms a query', better: 'lower', wordwell: ours, peers: { faiss }, target: 2 };
    });
  },

  async approximate() {
    const ours = await tryWordwell(0.95);
    const ef = await efFor(ours.recall);
    const theirs = await tryHnswlib(ef);
    const calls = (await words()).map((word) => callFor(word, '&search=approximate'));
    const served = await load(await wordwell(), calls, { check: repeats(ours.lists) });
    const peer = await load(await hnswlib(), calls, { check: repeats(theirs.lists) });
    const peers = { [`hnswlib (ef ${ef}, recall ${theirs.recall.toFixed(3)})`]: peer.perSecond };
    return [
      { work: 'Recall at 10 when 0.95 is asked for', unit: '', better: 'higher', wordwell: ours.recall, target: 0.95 },
      {
        work: 'Approximate, over HTTP',
        unit: 'requests/s',
        better: 'higher',
        wordwell: served.perSecond,
        peers,
        target: 2,
      },
    ];
  },

  /** Also draws docs/recall-MODEL.svg. */
  async curve() {
    const curves: Record<string, Point[]> = { wordwell: [], hnswlib: [] };
    const asked = [0.8, 0.85, 0.9, 0.95, 0.98, 0.99];
    for (const recall of asked) curves.wordwell.push(await tryWordwell(recall));
    for (let ef = 12; ef < 1000 && curves.hnswlib.every(({ recall }) => recall < 0.995); ef *= 2) {
      curves.hnswlib.push(await tryHnswlib(ef));
    }
    const title = `Approximate top ${K} on ${settings.model}.bin, one thread, without HTTP`;
    writeFileSync(benchPath(`../docs/recall-${settings.model}.svg`), recallPlot(title, curves));
    return curves.wordwell.map(({ recall, perSecond }, at): Result => {
      const work = `Library, recall ${asked[at]} asked, ${recall.toFixed(3)} found`;
      return { work, unit: 'queries/s', better: 'higher', wordwell: perSecond };
    });
  },

  /** In CPU time, since hnswlib's index is built once and kept. */
  async build() {
    const peers = { hnswlib: JSON.parse(readFileSync(`${hnswlibIndex()}.json`, 'utf8')).cpuSeconds };
    const { store } = await model();
    setThreadCount(availableParallelism());
    const before = process.cpuUsage();
    closeSync((await temporaryIndex(store, { neighborLists: store.manifest.index?.listed })).fd);
    const { user, system } = process.cpuUsage(before);
    return { work: 'Index build', unit: 'CPU s', better: 'lower', wordwell: (user + system) / 1e6, peers, target: 5 };
  },

  /** The server may use every core, as it would by default, and the loads share one of them. */
  async lookups() {
    const server = await startWordwell([dataStore()], { cores: `0-${availableParallelism() - 1}` });
    const [all, exact, asked] = [await queries(), await truths(), await words()];
    const lookups = asked.map((word) => ({ path: `/v1/vector?word=${encodeURIComponent(word)}` }));
    const isVector = async (reply: Response, at: number): Promise<void> =>
      assertClose((await reply.json()).vector, all[at].vector);
    const batch = { path: '/v1/neighbors', body: { queries: asked.slice(0, BATCH).map((word) => ({ word })) } };
    const isWhole = async (reply: Response): Promise<void> => assert.equal((await reply.json()).results.length, BATCH);
    const seconds = settings.seconds + 2;
    const searches = {
      'exact searches': () =>
        load(
          server,
          asked.map((word) => callFor(word)),
          { check: repeats(exact), seconds },
        ),
      'approximate searches': () => {
        const calls = asked.map((word) => callFor(word, '&search=approximate'));
        return load(server, calls, { check: (reply) => reply.json(), seconds, connections: 256 });
      },
      batches: () => load(server, [batch], { check: isWhole, seconds, connections: 4 }),
    };
    const results: Result[] = [];
    for (const [name, search] of Object.entries(searches)) {
      const [{ p99Ms }] = await Promise.all([load(server, lookups, { check: isVector, connections: 4 }), search()]);
      results.push({ work: `p99 of a lookup among ${name}`, unit: 'ms', better: 'lower', wordwell: p99Ms, target: 20 });
    }
    const megabytes = privateBytes(server.pid) / 1e6;
    return [...results, { work: 'Private memory after them', unit: 'MB', better: 'lower', wordwell: megabytes }];
  },
} satisfies Suite;
