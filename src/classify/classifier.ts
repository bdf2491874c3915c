import { WordwellError } from '../errors.js';

export interface ScoredLabel {
  readonly label: string;
  readonly probability: number;
}

export interface Classification {
  /** The answer first. Empty if the text has nothing to judge by, or no label reaches the threshold. */
  readonly labels: ScoredLabel[];
  /** Set when a calibrated classifier was not confident enough, and put its neutral label first. */
  readonly uncertain?: true;
}

export interface ClassifyOptions {
  /** The most labels to give for a text: 1 by default, -1 for all. */
  readonly k?: number;
  /** Leave out labels less probable than this. */
  readonly threshold?: number;
  readonly signal?: AbortSignal;
}

/** A fastText classifier, a head trained here, or a fine-tuned transformer. */
export interface Classifier {
  readonly labels: readonly string[];
  classify(texts: readonly string[], options?: ClassifyOptions): Promise<Classification[]>;
  /** The same without giving way to other work, for one short text. Only some classifiers can. */
  classifyNow?(text: string, options?: ClassifyOptions): Classification;
  /** Hashes of the texts that it was trained on, where those are known. */
  learnt?(): Float64Array | undefined;
}

/** Which labels to give, with the defaults filled in. */
export interface Selection {
  readonly k: number;
  readonly threshold: number;
}

export function selectionOf({ k = 1, threshold = 0 }: ClassifyOptions = {}): Selection {
  if (!Number.isInteger(k) || (k < 1 && k !== -1)) {
    throw new WordwellError('invalid_request', `k is ${k}. Give a whole number of at least 1, or -1 for all labels.`);
  }
  if (!(threshold >= 0 && threshold <= 1)) {
    throw new WordwellError('invalid_request', `The threshold is ${threshold}. Give a number from 0 to 1.`);
  }
  return { k: k === -1 ? Number.POSITIVE_INFINITY : k, threshold };
}

export const withoutPrefix = (label: string): string => label.replace(/^__label__/, '');

/** Seven digits are all that float32 arithmetic knows, and print in half the time of seventeen. */
export function scored(label: string, probability: number): ScoredLabel {
  return { label, probability: Math.min(Math.round(probability * 1e7) / 1e7, 1) };
}

/** The most probable labels. `offset` is added to what is reported, after the threshold is applied. */
export function topLabels(
  labels: readonly string[],
  probabilities: Float32Array,
  { k, threshold }: Selection,
  offset = 0,
): ScoredLabel[] {
  const passing: number[] = [];
  if (k === 1) {
    const best = highest(probabilities);
    if (probabilities[best] >= threshold) passing.push(best);
  } else {
    const kth = k < labels.length ? probabilities.toSorted()[labels.length - k] : 0;
    const least = Math.max(kth, threshold);
    for (let index = 0; index < labels.length; index++) if (probabilities[index] >= least) passing.push(index);
    passing.sort((a, b) => probabilities[b] - probabilities[a]).splice(k);
  }
  return passing.map((index) => scored(labels[index], probabilities[index] + offset));
}

/** The index of the highest score. */
export function highest(scores: Float32Array): number {
  let best = 0;
  for (let index = 1; index < scores.length; index++) if (scores[index] > scores[best]) best = index;
  return best;
}

/** Turns scores into probabilities, in place. */
export function softmax(scores: Float32Array): Float32Array {
  const most = scores[highest(scores)];
  let sum = 0;
  for (let index = 0; index < scores.length; index++) {
    scores[index] = Math.exp(scores[index] - most);
    sum += scores[index];
  }
  for (let index = 0; index < scores.length; index++) scores[index] /= sum;
  return scores;
}

export const sigmoid = (score: number): number => 1 / (1 + Math.exp(-score));
