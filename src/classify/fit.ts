import { paddedLength } from '../kernels/directions.js';
import { Pacer } from '../kernels/pacer.js';
import type { JobOptions } from '../progress.js';
import { type ClassWeighting, classWeights } from './class-weights.js';
import { highest } from './classifier.js';
import type { HeadWeights } from './head.js';
import { Tally } from './scores.js';
import { fitSharpness } from './sharpness.js';
import { Solver } from './solver.js';
import { scaleVectors, type TrainingSet } from './training-set.js';

/** The SVM's C. This and the vector weights come from cross-validation on public data sets, without their test rows. */
const COST = 1;
/** How much the text vector counts beside the features. Word vectors do best with less, a good encoder with more. */
const VECTOR_WEIGHTS = [0.5, 1];
/** A later weight must win by this much, since a few hundred validation rows are that noisy. */
const MARGIN = 0.02;
const STEPS_PER_PAUSE = 256;

export interface FitOptions extends JobOptions {
  readonly epochs: number;
  readonly classWeights: ClassWeighting;
}

export interface Fit {
  readonly head: HeadWeights;
  /** The epoch that was kept, from 1. */
  readonly epoch: number;
  readonly vectorWeight: number;
  /** The validation macro-F1 after each epoch. Empty without validation rows, when the last epoch is kept. */
  readonly history: number[];
}

/** Trains once for each vector weight, and keeps the epoch with the best validation macro-F1. */
export async function fitHead(set: TrainingSet, options: FitOptions): Promise<Fit> {
  const { layer, labels, truths, trainRows } = set;
  const costs = classWeights(truths.subarray(0, trainRows), labels.length, options.classWeights).map((w) => w * COST);
  const validates = truths.length > trainRows;
  const vectorWeights = layer.shape.dimensions > 0 && validates ? VECTOR_WEIGHTS : [1];
  const total = vectorWeights.length * options.epochs;
  const pacer = new Pacer(options.signal);
  const kept = new Float32Array(layer.weights.length);
  let best = { score: -1, epoch: 0, vectorWeight: 1, history: [] as number[] };

  for (const [run, vectorWeight] of vectorWeights.entries()) {
    scaleVectors(set, vectorWeight / (vectorWeights[run - 1] ?? 1));
    const solver = new Solver(set, costs);
    const history: number[] = [];
    for (let epoch = 1; epoch <= options.epochs; epoch++) {
      options.onProgress?.({ stage: 'Training', done: run * options.epochs + epoch - 1, total });
      for (let step = 0; step < trainRows; step += STEPS_PER_PAUSE) {
        solver.advance(step, Math.min(step + STEPS_PER_PAUSE, trainRows));
        if (pacer.due) await pacer.pause();
      }
      const score = validate(set);
      if (validates) history.push(score);
      // Of equals the later is nearer the optimum.
      if (score < best.score + (run > 0 && best.history !== history ? MARGIN : 0)) continue;
      best = { score, epoch, vectorWeight, history };
      kept.set(layer.weights);
    }
  }
  scaleVectors(set, best.vectorWeight / vectorWeights[vectorWeights.length - 1]);
  layer.weights.set(kept);
  const { buckets, scales } = set.table;
  const weights = forPlainVectors(kept, set, fitSharpness(set));
  return { ...best, head: { labels, dimensions: layer.shape.dimensions, buckets, scales, weights } };
}

function validate({ layer, truths, trainRows }: TrainingSet): number {
  const tally = new Tally(truths.reduce((most, truth) => Math.max(most, truth)) + 1);
  for (let row = trainRows; row < truths.length; row++) tally.add(truths[row], highest(layer.score(row)));
  return tally.summary.macroF1;
}

/** Folds the centring and scaling into the weights, so that the head takes vectors as its model gives them. */
function forPlainVectors(weights: Float32Array, { labels, mean, scale }: TrainingSet, sharpness: number): Float32Array {
  const width = paddedLength(labels.length);
  const bias = mean.length * width;
  for (let at = 0; at < bias; at++) {
    weights[at] *= scale;
    weights[bias + (at % width)] -= weights[at] * mean[Math.floor(at / width)];
  }
  for (let at = 0; at < weights.length; at++) weights[at] *= sharpness;
  return weights;
}
