// embed-wordwell.ts STORE TEXTS POOLING: the library's side of embed_fasttext.py, in a process of its own.
import { readFileSync } from 'node:fs';
import { openModel, type Pooling } from '../../src/index.js';

const BATCH_TEXTS = 256;

const [store, file, pooling] = process.argv.slice(2);
const model = await openModel(store);
const texts = readFileSync(file, 'utf8').split('\n');
const started = performance.now();
let vectors: Float32Array = new Float32Array(0);
for (let at = 0; at < texts.length; at += BATCH_TEXTS) {
  ({ vectors } = await model.embed(texts.slice(at, at + BATCH_TEXTS), { pooling: pooling as Pooling }));
}
const seconds = (performance.now() - started) / 1000;
console.log(JSON.stringify({ seconds, last: [...vectors.subarray(-model.dimensions)] }));
await model.close();
