import { seededRandom } from '../kernels/random.js';
import { sumOfSquares, type TrainingSet } from './training-set.js';

/**
 * Fits one linear SVM with squared hinge loss for each class, all at once, by dual coordinate descent (Hsieh and
 * others, 2008). Each step is exact, so there is no learning rate to tune.
 */
export class Solver {
  readonly #set: TrainingSet;
  /** The dual variables: one for each example and class. */
  readonly #alphas: Float32Array;
  /** For each example, the loss's share of the dual's diagonal, and the whole of it. */
  readonly #softness: Float64Array;
  readonly #curvature: Float64Array;
  readonly #order: Uint32Array;
  readonly #random = seededRandom(1);

  /** `costs` says how much an error on an example of each class matters, against keeping the weights small. */
  constructor(set: TrainingSet, costs: readonly number[]) {
    const { layer, truths, trainRows } = set;
    this.#set = set;
    this.#alphas = new Float32Array(trainRows * costs.length);
    this.#order = new Uint32Array(trainRows).map((_, row) => row);
    this.#softness = Float64Array.from(this.#order, (row) => 0.5 / costs[truths[row]]);
    this.#curvature = this.#softness.map((softness, row) => {
      const features = layer.values.subarray(layer.starts[row], layer.starts[row + 1]);
      return softness + sumOfSquares(layer.vector(row)) + 1 + sumOfSquares(features);
    });
    layer.weights.fill(0);
  }

  /** Takes the steps `from` up to `to` of an epoch, which visits each example once in a new order. */
  advance(from: number, to: number): void {
    const order = this.#order;
    for (let at = from; at < to; at++) {
      const other = at + Math.floor(this.#random() * (order.length - at));
      const row = order[other];
      order[other] = order[at];
      order[at] = row;
      this.#step(row);
    }
  }

  #step(row: number): void {
    const { layer, truths } = this.#set;
    const alphas = this.#alphas;
    const output = layer.score(row);
    for (let label = 0, at = row * output.length; label < output.length; label++, at++) {
      const sign = label === truths[row] ? 1 : -1;
      const gradient = sign * output[label] - 1 + alphas[at] * this.#softness[row];
      const change = Math.max(-gradient / this.#curvature[row], -alphas[at]);
      alphas[at] += change;
      output[label] = change === 0 ? 0 : sign * change; // The kernel skips zeros, but not -0.
    }
    layer.update(row);
  }
}
