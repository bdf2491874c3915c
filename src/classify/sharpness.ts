import { softmax } from './classifier.js';
import type { TrainingSet } from './training-set.js';

/** What the fit comes to on most data, and what a few validation rows are drawn toward. */
const USUAL = 2.5;
const PRIOR_STRENGTH = 1;
const [LEAST, MOST] = [0.1, 20];
const MAX_ROWS = 5000;

/**
 * An SVM's margins are not probabilities. This finds the factor under which their softmax has the least log loss on
 * the validation rows (temperature scaling), which changes no answer. The loss is convex, so bisection finds it.
 */
export function fitSharpness({ layer, labels, truths, trainRows }: TrainingSet): number {
  const rows: { margins: Float32Array; truth: number }[] = [];
  const stride = Math.ceil((truths.length - trainRows) / MAX_ROWS);
  for (let row = trainRows; row < truths.length; row += stride) {
    if (truths[row] < labels.length) rows.push({ margins: layer.score(row).slice(), truth: truths[row] });
  }
  const probabilities = new Float32Array(labels.length);
  const slopeAt = (factor: number): number => {
    let slope = PRIOR_STRENGTH * (factor - USUAL);
    for (const { margins, truth } of rows) {
      for (let label = 0; label < margins.length; label++) probabilities[label] = factor * margins[label];
      softmax(probabilities);
      for (let label = 0; label < margins.length; label++) slope += probabilities[label] * margins[label];
      slope -= margins[truth];
    }
    return slope;
  };
  let [low, high] = [LEAST, MOST];
  while (high - low > 0.01) {
    const middle = (low + high) / 2;
    if (slopeAt(middle) > 0) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
}
