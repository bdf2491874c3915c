import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { WordwellClient } from '../../../src/client/index.js';
import { seededRandom } from '../../../src/kernels/random.js';
import { fixture, scratchFolder } from '../../support/files.js';
import { PATIENTLY, serve } from '../../support/services.js';

const BATCH = 200;
const TINY = fixture('models/tiny.bin');

const notesOn = ({ url }) => new WordwellClient({ url, retries: 0 }).collection('notes');
const batchOf = (batch, size = BATCH) =>
  Array.from({ length: size }, (_, at) => ({ id: `${batch}/${at}`, text: `tea b${batch} n${at}` }));

test('after kill -9, every acknowledged batch is there, and no batch is there in part', async () => {
  const args = [TINY, `--data-dir=${scratchFolder()}`, `--cache-dir=${scratchFolder()}`];
  const random = seededRandom(1);
  let acknowledged = 0;
  for (let round = 0; round <= 10; round++) {
    const server = await serve(args);
    const notes = notesOn(server);
    const { documents } = await notes.create();
    expect([acknowledged * BATCH, (acknowledged + 1) * BATCH]).toContain(documents);
    for (let batch = 0; batch < documents / BATCH; batch++) {
      expect((await notes.search({ query: `b${batch}`, mode: 'keyword', k: 1000 })).results).toHaveLength(BATCH);
    }
    await notes.upsert(batchOf(acknowledged++));
    const killed = sleep(150 * random()).then(() => server.stop('SIGKILL'));
    while (await notes.upsert(batchOf(acknowledged)).catch(() => false)) acknowledged++;
    await killed;
  }
  expect(acknowledged).toBeGreaterThan(11);
});

test('every worker sees a write on its next search, and a new model is taken up', async () => {
  const folder = scratchFolder();
  cpSync(TINY, join(folder, 'model.bin'));
  const server = await serve([folder, '--workers=2', '--reload-interval=0.05']);
  const notes = notesOn(server);
  const before = await notes.create();
  // Requests that are sent together open connections, which go to the workers in turn.
  const found = (request) =>
    Promise.all(Array.from({ length: 4 }, async () => (await notes.search(request)).results[0]));
  for (let batch = 0; batch < 20; batch++) {
    await notes.upsert(batchOf(batch));
    for (const { id } of await found({ query: `tea b${batch} n7` })) expect(id).toBe(`${batch}/7`);
  }

  cpSync(fixture('models/tiny-hs.bin'), join(folder, 'model.bin'));
  const moved = { fingerprint: expect.not.stringContaining(before.fingerprint), pending: 0, documents: 20 * BATCH };
  await expect.poll(() => notes.describe(), PATIENTLY).toMatchObject(moved);
  const scores = async () => (await found({ query: 'tea b3 n7', mode: 'vector' })).map(({ score }) => score);
  await expect.poll(scores, PATIENTLY).toEqual(Array(4).fill(expect.closeTo(1, 5)));
});
