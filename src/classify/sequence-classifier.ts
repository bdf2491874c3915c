import type { Transformer } from '../model/transformer/transformer.js';
import {
  type Classification,
  type Classifier,
  type ClassifyOptions,
  selectionOf,
  sigmoid,
  softmax,
  topLabels,
} from './classifier.js';

/** A fine-tuned transformer. Its scores become probabilities as in the `text-classification` pipeline. */
export class SequenceClassifier implements Classifier {
  readonly labels: readonly string[];
  readonly #transformer: Transformer;
  readonly #independent: boolean;

  constructor(transformer: Transformer) {
    const { labelNames, problemType } = transformer.layout;
    this.labels = Array.from({ length: transformer.shape.width }, (_, id) => labelNames[id] ?? `LABEL_${id}`);
    this.#transformer = transformer;
    this.#independent = problemType === 'multi_label_classification' || this.labels.length === 1;
  }

  async classify(texts: readonly string[], options: ClassifyOptions = {}): Promise<Classification[]> {
    const selection = selectionOf(options);
    const { rows } = await this.#transformer.run(texts, options.signal);
    const width = this.labels.length;
    return texts.map((_, index) => {
      const scores = rows.subarray(index * width, (index + 1) * width);
      return { labels: topLabels(this.labels, this.#independent ? scores.map(sigmoid) : softmax(scores), selection) };
    });
  }
}
