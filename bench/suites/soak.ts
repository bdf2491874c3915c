// Ten minutes of every kind of request, with reloads, refusals and clients that leave, while memory is sampled.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WordwellClient } from '../../src/client/index.js';
import { seededRandom } from '../../src/kernels/random.js';
import {
  benchPath,
  dataStore,
  handlesOf,
  percentile,
  privateBytes,
  type Result,
  type Suite,
  scratchFolder,
  send,
  settings,
  startWordwell,
} from '../harness/index.js';

const MINUTES = 10;
const RELOAD_EVERY_SECONDS = 6;
const CLIENTS = 4;
const DOCUMENTS = 500;
/** Longer than the run, so that pausing it fails no request. */
const PATIENCE_SECONDS = 3600;

const random = seededRandom(1);
const below = (limit: number): number => Math.floor(random() * limit);
const several = <Item>(count: number, make: () => Item): Item[] => Array.from({ length: count }, make);
/** Mostly never seen before, so that a cache without a bound would show. */
const word = (): string => below(36 ** (2 + below(6))).toString(36);
const text = (): string => `The king drinks ${several(12, word).join(' ')}.`;

function writeVersion(folder: string, version: number): void {
  const rows = Array.from({ length: 2000 }, (_, row) => `w${row} ${several(50, random).join(' ')}\n`);
  writeFileSync(join(folder, 'changing.vec'), `${rows.join('')}v${version} ${several(50, random).join(' ')}\n`);
}

/** Each sends one request of its kind, and throws if the outcome is not the expected one. */
async function requestsTo(url: string): Promise<(() => Promise<unknown>)[]> {
  const client = new WordwellClient({ url, model: settings.model, timeoutMs: PATIENCE_SECONDS * 1000 });
  const notes = client.collection('notes');
  await notes.create();
  const leaving = (): { signal: AbortSignal } => ({ signal: AbortSignal.timeout(2 + below(20)) });
  return [
    ...several(8, () => () => client.vector({ word: `${word()}ing` })),
    () => client.vectors({ words: several(1 + below(1000), word) }),
    () => client.similarities({ pairs: several(50, () => [word(), word()]) }),
    () => client.neighbors({ word: `${word()}ing` }),
    () => client.neighbors({ word: `${word()}ing`, search: 'approximate' }),
    () => client.neighbors({ word: 'w1', model: 'changing' }),
    () => client.embed({ texts: several(32, text) }),
    () => client.embed({ texts: ['w1 w2'], model: 'changing' }),
    () => client.classify({ texts: several(32, text), model: 'tiny-softmax' }),
    () => notes.upsert([...new Set(several(8, () => below(DOCUMENTS)))].map((id) => ({ id: `${id}`, text: text() }))),
    () => notes.search({ query: text() }),
    () => client.vectors({ words: several(3000, word) }, leaving()).catch(() => {}),
    () => assert.rejects(client.vector({ word: word(), model: word() }), { code: 'unknown_model' }),
    async () => (await send({ url }, { path: '/metrics' })).text(),
  ];
}

export default {
  async memory() {
    const folder = scratchFolder();
    writeVersion(folder, 0);
    const models = [dataStore(), benchPath('../test/fixtures/models/tiny-softmax.bin'), folder];
    const server = await startWordwell([...models, `--timeout=${PATIENCE_SECONDS}`], { cores: undefined });
    const requests = await requestsTo(server.url);
    const medians: number[] = [];
    let [answered, running] = [0, true];

    async function ask(): Promise<void> {
      for (; running; answered++) await requests[below(requests.length)]();
    }
    async function sample(): Promise<void> {
      for (let minute = 0; minute < MINUTES && running; minute++) {
        const samples: number[] = [];
        for (let second = 0; second < 60 && running; second++) {
          if (second % RELOAD_EVERY_SECONDS === 0) writeVersion(folder, minute * 60 + second + 1);
          await sleep(1000);
          samples.push(privateBytes(server.pid, { descendants: false }) / 1e6);
        }
        medians.push(percentile(samples, 50));
        console.error({ minute: minute + 1, megabytes: medians[minute], answered, ...handlesOf(server.pid) });
      }
    }
    await Promise.race([sample(), ...several(CLIENTS, ask)]).finally(() => {
      running = false;
    });
    assert.doesNotMatch(server.log(), /"level":"error"/);

    const row = (work: string, unit: string, wordwell: number): Result => ({ work, unit, better: 'lower', wordwell });
    return [
      { ...row('Mixed load', 'requests', answered), better: 'higher' },
      ...[2, 6, 10].map((minute) => row(`Private memory in minute ${minute}`, 'MB', medians[minute - 1])),
      { ...row('Minute 10 against minute 2', '×', medians[9] / medians[1]), target: 1.1 },
    ];
  },
} satisfies Suite;
