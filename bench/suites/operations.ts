// What workers cost, and lookups when the store is not in memory. Nothing else may have the store open meanwhile.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Store } from '../../src/store/store.js';
import {
  benchPath,
  type Call,
  dataStore,
  LOAD_CORE,
  load,
  mappedBytes,
  once,
  privateBytes,
  pssBytes,
  python,
  type Result,
  type Server,
  type Suite,
  send,
  start,
  startWordwell,
  timeCommand,
} from '../harness/index.js';

const STARTER = benchPath('../models/starter.wordwell');
const DISTINCT_WORDS = 250_000;
const CONNECTIONS = 8;
const BUDGET_BYTES = 250e6;
const PROBE_EVERY_MS = 50;
/** A prime, so that its multiples visit the whole vocabulary in a scattered order. */
const STRIDE = 7919;

async function scatteredWords(folder: string, count: number): Promise<string[]> {
  const store = Store.open(folder);
  const { vocabulary } = store;
  const words = Array.from({ length: count }, (_, at) => Buffer.from(vocabulary.word((at * STRIDE) % vocabulary.size)));
  await store.close();
  return words.map(String);
}

const byWord = (route: string, word: string): Call => ({ path: `/v1/${route}?word=${encodeURIComponent(word)}` });
const words = once(() => scatteredWords(dataStore(), DISTINCT_WORDS));
const lower = (work: string, unit: string, wordwell: number): Result => ({ work, unit, better: 'lower', wordwell });

async function dropFromPageCache(folder: string): Promise<void> {
  for (const name of readdirSync(folder))
    await timeCommand(['dd', `if=${join(folder, name)}`, 'iflag=nocache', 'count=0']);
}

/** Memory once every worker has searched. Connections that open together go to the workers in turn. */
async function memoryAfterQueries(folder: string, workers: number): Promise<{ pss: number; unshared: number }> {
  const server = await startWordwell([folder, `--workers=${workers}`], { cores: undefined });
  const queries = await scatteredWords(folder, 64);
  await Promise.all(queries.map(async (word) => (await send(server, byWord('neighbors', word))).arrayBuffer()));
  const memory = { pss: pssBytes(server.pid), unshared: privateBytes(server.pid) };
  await server.stop();
  return memory;
}

/** Looks up words that have not been asked for before, and probes liveness meanwhile. */
async function lookups(condition: string, server: Server): Promise<Result[]> {
  const asked = await words();
  const check = async (reply: Response, at: number): Promise<void> =>
    assert.equal((await reply.json()).word, asked[at]);
  const calls = asked.map((word) => byWord('vector', word));
  let loading = true;
  let slowestProbe = 0;
  async function probe(): Promise<void> {
    while (loading) {
      await sleep(PROBE_EVERY_MS);
      const sent = performance.now();
      await (await send(server, { path: '/healthz' })).arrayBuffer();
      slowestProbe = Math.max(slowestProbe, performance.now() - sent);
    }
  }
  const loaded = load(server, calls, { check, connections: CONNECTIONS, cold: true }).finally(() => {
    loading = false;
  });
  const [{ perSecond, p99Ms }] = await Promise.all([loaded, probe()]);
  return [
    { work: `${condition}: lookups`, unit: 'requests/s', better: 'higher', wordwell: perSecond },
    lower(`${condition}: p99`, 'ms', p99Ms),
    lower(`${condition}: slowest liveness probe`, 'ms', slowestProbe),
  ];
}

async function startCold(...flags: string[]): Promise<Server> {
  await words();
  await dropFromPageCache(dataStore());
  return startWordwell([dataStore(), ...flags]);
}

export default {
  async workers() {
    const results: Result[] = [];
    const ofModel: number[] = [];
    for (const workers of [1, 4]) {
      const [baseline, loaded] = [
        await memoryAfterQueries(STARTER, workers),
        await memoryAfterQueries(dataStore(), workers),
      ];
      ofModel.push(loaded.pss - baseline.pss);
      results.push(
        lower(`--workers ${workers}: private memory`, 'MB', loaded.unshared / 1e6),
        lower(`--workers ${workers}: PSS, less that with the starter`, 'MB', (loaded.pss - baseline.pss) / 1e6),
      );
    }
    return [
      ...results,
      { ...lower('Model memory of 4 workers against 1', '×', ofModel[1] / ofModel[0]), target: 1.25 },
    ];
  },

  async cold() {
    const server = await startCold();
    const results = await lookups('Cold page cache', server);
    await server.stop();
    return [lower('Cold page cache: start', 's', server.startSeconds), ...results];
  },

  async scarce() {
    const server = await startCold();
    const neighbors = async (): Promise<unknown> => (await send(server, byWord('neighbors', 'king'))).json();
    const expected = await neighbors();
    const evict = [python(), benchPath('peers/evict.py'), `${server.pid}`, dataStore(), `${BUDGET_BYTES}`];
    const evictor = start(evict, { cores: LOAD_CORE });
    while (mappedBytes(server.pid) > BUDGET_BYTES && evictor.child.exitCode === null) await sleep(PROBE_EVERY_MS);

    const condition = `${BUDGET_BYTES / 1e6} MB of page cache`;
    const results = await lookups(condition, server);
    const held = mappedBytes(server.pid);
    const asked = performance.now();
    assert.deepEqual(await neighbors(), expected);
    results.push(lower(`${condition}: exact neighbours`, 'ms', performance.now() - asked));
    assert.ok(held < 1.2 * BUDGET_BYTES && evictor.child.exitCode === null, `It held ${held} bytes. ${evictor.log()}`);
    await evictor.stop();
    await server.stop();
    return results;
  },

  async warm() {
    const server = await startCold('--warm');
    const results = await lookups('With --warm', server);
    await server.stop();
    return [lower('With --warm: start', 's', server.startSeconds), ...results];
  },
} satisfies Suite;
