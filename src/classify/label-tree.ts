import { type ScoredLabel, type Selection, scored, sigmoid } from './classifier.js';

/** fastText adds this to a probability before taking its logarithm, and reports the sum. */
export const EPSILON = 1e-5;

/** The Huffman tree of fastText's hierarchical softmax. The leaves come first; the last node is the root. */
export class LabelTree {
  readonly #labels: readonly string[];
  /** Left, then right, for each inner node. */
  readonly #children: number[] = [];

  constructor(labels: readonly string[], labelCounts: readonly number[]) {
    this.#labels = labels;
    const counts = [...labelCounts];
    let [leaf, inner] = [labels.length - 1, labels.length];
    const rarest = (): number =>
      leaf >= 0 && counts[leaf] < (counts[inner] ?? Number.POSITIVE_INFINITY) ? leaf-- : inner++;
    while (counts.length < 2 * labels.length - 1) {
      const [left, right] = [rarest(), rarest()];
      this.#children.push(left, right);
      counts.push(counts[left] + counts[right]);
    }
  }

  /** Searches as fastText does, which gives up on any branch below `EPSILON` and so may find fewer than k. */
  search(scoreAt: (innerNode: number) => number, { k, threshold }: Selection): ScoredLabel[] {
    const leaves = this.#labels.length;
    const best: { leaf: number; probability: number }[] = [];
    const nodes = [2 * leaves - 2];
    const probabilities = [1];
    while (nodes.length > 0) {
      const node = nodes.pop() as number;
      const probability = probabilities.pop() as number;
      if (probability < threshold + EPSILON || (best.length === k && probability < best[k - 1].probability)) continue;
      if (node < leaves) {
        const place = best.findLastIndex((other) => other.probability >= probability) + 1;
        best.splice(place, 0, { leaf: node, probability });
        if (best.length > k) best.pop();
      } else {
        const inner = node - leaves;
        const right = Math.fround(sigmoid(scoreAt(inner)));
        nodes.push(this.#children[2 * inner + 1], this.#children[2 * inner]);
        probabilities.push(probability * (right + EPSILON), probability * (1 - right + EPSILON));
      }
    }
    return best.map(({ leaf, probability }) => scored(this.#labels[leaf], probability));
  }
}
