import type { ScoredLabel } from './classifier.js';
import type { Example } from './examples.js';
import { numberLabels, Tally } from './scores.js';
import { tenthOf } from './split.js';

/** An example, and what an uncalibrated classifier made of it. */
export interface Judged {
  readonly example: Example;
  readonly answer: ScoredLabel | undefined;
}

export const isUncertain = (answer: ScoredLabel | undefined, threshold: number): boolean =>
  answer === undefined || answer.probability < threshold;

/** The threshold with the best macro-F1: halfway between two confidences, or 0 if none helps. */
export function bestThreshold(judged: readonly Judged[], neutral: string): number {
  const numbers = numberLabels([neutral, ...judged.flatMap(({ example, answer }) => [example.label, answer?.label])]);
  const numberOf = (label: string): number => numbers.get(label) as number;
  const tally = new Tally(numbers.size);
  for (const { example, answer } of judged) tally.add(numberOf(example.label), numberOf(answer?.label ?? neutral));

  // Raising the threshold turns these to neutral one at a time.
  const movable = judged
    .flatMap(({ example, answer }) => (answer && answer.label !== neutral ? [{ truth: example.label, ...answer }] : []))
    .sort((a, b) => a.probability - b.probability);
  let best = { threshold: 0, score: tally.summary.macroF1 };
  for (const [index, { truth, label, probability }] of movable.entries()) {
    tally.add(numberOf(truth), numberOf(label), -1);
    tally.add(numberOf(truth), numberOf(neutral));
    const next = movable[index + 1]?.probability ?? 1;
    const score = next > probability ? tally.summary.macroF1 : 0;
    if (score > best.score) best = { threshold: (probability + next) / 2, score };
  }
  return best.threshold;
}

/**
 * Ten-fold cross-validation by group: each example is answered under a threshold that was chosen without its fold.
 * The threshold to keep is the folds' median, which one odd example moves less than it moves the best for all.
 */
export function crossValidate(
  judged: readonly Judged[],
  neutral: string,
): { threshold: number; folds: number; answers: string[] } {
  const folds = judged.map(({ example }) => tenthOf(example));
  const without = (fold: number): Judged[] => judged.filter((_, index) => folds[index] !== fold);
  const thresholds = new Map([...new Set(folds)].map((fold) => [fold, bestThreshold(without(fold), neutral)]));
  const sorted = [...thresholds.values()].sort((a, b) => a - b);
  return {
    threshold: sorted[(sorted.length - 1) >> 1],
    folds: thresholds.size,
    answers: judged.map(({ answer }, index) =>
      answer && !isUncertain(answer, thresholds.get(folds[index]) as number) ? answer.label : neutral,
    ),
  };
}
