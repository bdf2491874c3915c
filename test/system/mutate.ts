// mutate.ts FOLDER SEED COUNT: damages each file of a folder COUNT times and reads it, in this one process, so that
// its caller can bound the time and memory. Prints how many were read, how many refused, and every other outcome.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRecords } from '../../dist/formats/datasets/records.js';
import { importModel, openClassifier, openModel, WordwellError } from '../../dist/index.js';
import { seededRandom } from '../../dist/kernels/random.js';

const [folder, seed, count] = process.argv.slice(2);
const random = seededRandom(Number(seed));
const below = (limit) => Math.floor(random() * limit);
const pick = (items) => items[below(items.length)];
/** Headers decide the most, so places lean towards the start. */
const placeIn = (bytes) => Math.floor(random() ** 6 * Math.max(bytes.length - 4, 0));
const splice = (bytes, at, cut, added = '') =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + cut)]);

function setInteger(bytes, at) {
  const integer = Buffer.alloc(4);
  integer.writeInt32LE(pick([0, 1, -1, 255, 65_536, 2 ** 28, 2 ** 31 - 1, -(2 ** 31)]));
  return splice(bytes, at, 4, integer);
}

const MUTATIONS = [
  (bytes) => bytes.subarray(0, below(bytes.length)),
  (bytes) => splice(bytes, placeIn(bytes), 1, [below(256)]),
  (bytes) => splice(bytes, placeIn(bytes), below(20)),
  (bytes) => splice(bytes, placeIn(bytes), 0, pick(['\n', '\r', ' ', '"', '\0', '9999999999', '1e999', 'nan', '{'])),
  (bytes) => setInteger(bytes, placeIn(bytes)),
  (bytes) => setInteger(bytes, 4 * below(24)),
];

async function readModel(file) {
  const store = join(folder, 'mutant.wordwell');
  const { supervised } = await importModel(file, store, { overwrite: true });
  const model = await openModel(store);
  const numbers = [...(await model.embed(['the king', 'unknownish'])).vectors];
  for (const { vector } of model.vectors(['the', 'unknownish'])) numbers.push(...(vector ?? []));
  await model.close();
  if (supervised) {
    const classifier = await openClassifier(store);
    const [{ labels }] = await classifier.classify(['the king'], { k: -1 }).finally(classifier.close);
    numbers.push(...labels.map(({ probability }) => probability));
  }
  if (!numbers.every(Number.isFinite)) throw new Error('It gave a number that is not finite.');
}

async function readData(file) {
  for await (const { values } of readRecords(file, { required: ['text', 'label'] })) values.text.trim();
}

const outcome = { read: 0, refused: 0, faults: [] };
for (const name of readdirSync(folder)) {
  const [original, file] = [readFileSync(join(folder, name)), join(folder, `mutant-${name}`)];
  for (let round = 0; round < Number(count); round++) {
    writeFileSync(file, pick(MUTATIONS)(random() < 0.3 ? pick(MUTATIONS)(original) : original));
    try {
      await (name.startsWith('rows') ? readData : readModel)(file);
      outcome.read++;
    } catch (error) {
      if (error instanceof WordwellError && error.code !== 'internal_error') outcome.refused++;
      else outcome.faults.push(`${name}, round ${round}: ${error.stack}`);
    }
    rmSync(file);
  }
}
console.log(JSON.stringify({ ...outcome, peakMegabytes: process.resourceUsage().maxRSS / 1000 }));
