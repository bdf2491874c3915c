import { paddedLength } from '../kernels/directions.js';
import { type Embedder, embeddingAt } from '../model/embedder.js';
import type { JobOptions } from '../progress.js';
import { textBatches } from './batches.js';
import type { Example } from './examples.js';
import { BUCKETS, FeatureTable, featuresOf } from './features.js';
import { LinearLayer } from './linear-layer.js';
import { numberLabels } from './scores.js';

/** Keeps a head under about 130 MB, by leaving out the rarest features. */
const MAX_FEATURE_WEIGHTS = 2 ** 25;

/** Examples as a layer's inputs: first those to learn from, then those to validate on. */
export interface TrainingSet {
  readonly labels: readonly string[];
  /** Each input's class. One that training never sees is numbered past the labels. */
  readonly truths: Uint32Array;
  readonly trainRows: number;
  readonly table: FeatureTable;
  readonly layer: LinearLayer;
  /** The layer holds `(vector - mean) * scale` for each text vector. */
  readonly mean: Float64Array;
  scale: number;
}

export async function buildTrainingSet(
  train: readonly Example[],
  validation: readonly Example[],
  embedder: Embedder | undefined,
  job: JobOptions,
): Promise<TrainingSet> {
  const examples = [...train, ...validation];
  const numbers = numberLabels(train.map(({ label }) => label));
  const labels = [...numbers.keys()];
  for (const { label } of validation) if (!numbers.has(label)) numbers.set(label, numbers.size);
  const truths = Uint32Array.from(examples, ({ label }) => numbers.get(label) as number);

  const features: Uint32Array[] = [];
  for await (const { texts } of textBatches(examples, 'Finding features', job)) {
    for (const text of texts) features.push(featuresOf(text).slice());
  }
  const table = chooseFeatures(features.slice(0, train.length), labels.length);
  const shape = { classes: labels.length, dimensions: embedder?.dimensions ?? 0, features: table.buckets.length };
  const found = features.reduce((sum, { length }) => sum + length, 0);
  const layer = new LinearLayer(shape, examples.length, found);
  for (const [row, buckets] of features.entries()) {
    layer.starts[row + 1] = table.encode(buckets, layer.places, layer.values, layer.starts[row]);
  }

  const mean = new Float64Array(shape.dimensions);
  const set = { labels, truths, trainRows: train.length, table, layer, mean, scale: 1 };
  if (!embedder) return set;
  for await (const { start, texts } of textBatches(examples, 'Embedding', job)) {
    const embeddings = await embedder.embed(texts, { signal: job.signal });
    for (const index of texts.keys()) layer.vector(start + index).set(embeddingAt(embeddings, index));
  }
  standardize(set);
  return set;
}

/** Multiplies every text vector, which is how much it counts beside the features. */
export function scaleVectors(set: TrainingSet, factor: number): void {
  set.scale *= factor;
  for (const row of set.truths.keys()) {
    const vector = set.layer.vector(row);
    for (let at = 0; at < vector.length; at++) vector[at] *= factor;
  }
}

/** Centres the vectors and gives them unit length on average: an untuned transformer's all point much the same way. */
function standardize(set: TrainingSet): void {
  const { layer, mean, trainRows, truths } = set;
  for (let row = 0; row < trainRows; row++) {
    const vector = layer.vector(row);
    for (let at = 0; at < mean.length; at++) mean[at] += vector[at] / trainRows;
  }
  let squares = 0;
  for (const row of truths.keys()) {
    const vector = layer.vector(row);
    for (let at = 0; at < mean.length; at++) vector[at] -= mean[at];
    if (row < trainRows) squares += sumOfSquares(vector);
  }
  scaleVectors(set, squares > 1e-9 * trainRows ? Math.sqrt(trainRows / squares) : 1);
}

export function sumOfSquares(values: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at] * values[at];
  return sum;
}

/** The features of the training texts, each scaled by its inverse document frequency. */
function chooseFeatures(texts: readonly Uint32Array[], classes: number): FeatureTable {
  const counts = new Uint32Array(BUCKETS);
  const seen: number[] = [];
  for (const features of texts) for (const bucket of features) if (counts[bucket]++ === 0) seen.push(bucket);
  const most = MAX_FEATURE_WEIGHTS / paddedLength(classes);
  const buckets = Uint32Array.from(seen.sort((a, b) => counts[b] - counts[a]).slice(0, most));
  const scales = Float32Array.from(buckets, (bucket) => 1 + Math.log((1 + texts.length) / (1 + counts[bucket])));
  return new FeatureTable(buckets, scales);
}
