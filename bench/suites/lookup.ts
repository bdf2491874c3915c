// Starting, memory and vectors over HTTP: each server on one core, with its default settings.
import assert from 'node:assert/strict';
import {
  assertClose,
  benchPath,
  type Call,
  dataFile,
  dataStore,
  keyedVectors,
  once,
  percentile,
  privateBytes,
  type Result,
  race,
  readIntoCache,
  type Server,
  type Suite,
  send,
  startPeer,
  startServer,
  startWordwell,
} from '../harness/index.js';

const DISTINCT_WORDS = 102_400;
const BATCH_WORDS = 256;
const NPY = { accept: 'application/x-npy' };

interface About {
  readonly loadSeconds: number;
  readonly known: string[];
  readonly unknown: string[];
}

const wordwell = once(() => startWordwell([dataStore()]));
const fastText = once(async () => {
  await readIntoCache(dataFile());
  return startPeer('lookup_fasttext', { env: { MODEL: dataFile() } });
});
const gensim = once(() => startPeer('lookup_gensim', { env: { MODEL: keyedVectors() } }));
const about = once(async (): Promise<About> => {
  return (await send(await fastText(), { path: `/about?count=${DISTINCT_WORDS}` })).json();
});

const byWord = (route: string, word: string): Call => ({ path: `/v1/${route}?word=${encodeURIComponent(word)}` });

function batches(words: string[], headers?: Call['headers']): Call[] {
  return Array.from({ length: Math.floor(words.length / BATCH_WORDS) }, (_, batch) => {
    return {
      path: '/v1/vectors',
      headers,
      body: { words: words.slice(batch * BATCH_WORDS, (batch + 1) * BATCH_WORDS) },
    };
  });
}

/** Every number in a reply: one vector, a JSON batch, a NumPy file or raw float32 bytes. */
async function valuesOf(reply: Response): Promise<ArrayLike<number>> {
  const type = reply.headers.get('content-type') ?? '';
  if (type.includes('json')) {
    const { vector, results } = await reply.json();
    return vector ?? results.flatMap((result: { vector: number[] }) => result.vector);
  }
  const bytes = await reply.arrayBuffer();
  return new Float32Array(bytes, type === NPY.accept ? 10 + new DataView(bytes).getUint16(8, true) : 0);
}

async function compare(work: string, target: number, calls: Call[], peers: Record<string, Server>): Promise<Result> {
  const check = async (reply: Response, index: number): Promise<void> => {
    assertClose(await valuesOf(reply), await valuesOf(await send(await fastText(), calls[index])));
  };
  const rates = await race({ ...peers, wordwell: await wordwell() }, calls, { check });
  return { work, unit: 'requests/s', better: 'higher', ...rates, target };
}

const bothPeers = async (): Promise<Record<string, Server>> => ({ fastText: await fastText(), gensim: await gensim() });

export default {
  async start() {
    const peers = { fastText: (await about()).loadSeconds };
    const times: number[] = [];
    for (let run = 0; run < 3; run++) {
      const server = await startWordwell([dataStore()], { ready: byWord('vector', 'king') });
      times.push(server.startSeconds);
      await server.stop();
    }
    const seconds = percentile(times, 50);
    return { work: 'Start to first vector', unit: 's', better: 'lower', wordwell: seconds, peers, target: 10 };
  },

  async vector() {
    const calls = (await about()).known.map((word) => byWord('vector', word));
    return compare('One known word', 4, calls, await bothPeers());
  },

  /** The most that any Fastify server could do. */
  async ceiling() {
    const calls = (await about()).known.map((word) => byWord('vector', word));
    const text = await (await send(await wordwell(), calls[0])).text();
    const script = [process.execPath, '--import', 'tsx', benchPath('peers/constant-reply.ts')];
    const constant = await startServer((port) => [...script, port, text], { ready: calls[0] });
    const check = async (reply: Response): Promise<void> =>
      assert.equal((await valuesOf(reply)).length, JSON.parse(text).vector.length);
    const rates = await race({ 'Fastify with a constant reply': constant, wordwell: await wordwell() }, calls, {
      check,
    });
    return { work: 'One known word', unit: 'requests/s', better: 'higher', ...rates };
  },

  async unknown() {
    const calls = (await about()).unknown.map((word) => byWord('vector', word));
    return compare('One unknown word', 2, calls, { fastText: await fastText() });
  },

  async json() {
    return compare(`${BATCH_WORDS} words as JSON`, 2, batches((await about()).known), await bothPeers());
  },

  async binary() {
    return compare(`${BATCH_WORDS} words as binary`, 2, batches((await about()).known, NPY), await bothPeers());
  },

  async memory() {
    const [ours, theirs] = [await wordwell(), await fastText()];
    const similarities = async (server: Server, word: string): Promise<number[]> => {
      const { neighbors } = await (await send(server, byWord('neighbors', word))).json();
      assert.equal(neighbors.length, 10);
      return neighbors.map((neighbor: { similarity: number }) => neighbor.similarity);
    };
    const { known } = await about();
    for (const word of known.slice(0, 3)) assertClose(await similarities(ours, word), await similarities(theirs, word));
    for (const word of known.slice(3, 50)) await similarities(ours, word);
    return {
      work: 'Private memory after neighbor queries',
      unit: 'MB',
      better: 'lower',
      wordwell: privateBytes(ours.pid) / 1e6,
      peers: { fastText: privateBytes(theirs.pid) / 1e6 },
      target: 20,
    };
  },
} satisfies Suite;
