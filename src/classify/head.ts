import { Pacer } from '../kernels/pacer.js';
import { type Embedder, embeddingAt } from '../model/embedder.js';
import {
  type Classification,
  type Classifier,
  type ClassifyOptions,
  selectionOf,
  softmax,
  topLabels,
} from './classifier.js';
import { FeatureTable, featuresOf, MAX_FEATURES } from './features.js';
import { LinearLayer } from './linear-layer.js';

/** A linear classifier over a text's vector and its hashed features. */
export interface HeadWeights {
  readonly labels: readonly string[];
  /** Of the text vector; 0 if the head uses none. */
  readonly dimensions: number;
  readonly buckets: Uint32Array;
  readonly scales: Float32Array;
  /** Laid out as in `LinearLayer`. */
  readonly weights: Float32Array;
  /** A function, since a server never needs to read them. */
  readonly learnt?: Classifier['learnt'];
}

/** Gives the model that a head was trained on, or throws. Asked at each call, since models come and go. */
export type BaseFinder = () => Embedder | undefined | Promise<Embedder | undefined>;

export class Head implements Classifier {
  readonly labels: readonly string[];
  readonly learnt: Classifier['learnt'];
  readonly #findBase: BaseFinder;
  readonly #table: FeatureTable;
  readonly #layer: LinearLayer;

  constructor({ labels, dimensions, buckets, scales, weights, learnt }: HeadWeights, findBase: BaseFinder) {
    this.labels = labels;
    this.learnt = learnt;
    this.#findBase = findBase;
    this.#table = new FeatureTable(buckets, scales);
    this.#layer = new LinearLayer({ classes: labels.length, dimensions, features: buckets.length }, 1, MAX_FEATURES);
    this.#layer.weights.set(weights);
  }

  async classify(texts: readonly string[], options: ClassifyOptions = {}): Promise<Classification[]> {
    const selection = selectionOf(options);
    const embeddings = await (await this.#findBase())?.embed(texts, { signal: options.signal });
    const empty = new Set(embeddings?.empty);
    const layer = this.#layer;
    const vector = layer.vector(0);
    const pacer = new Pacer(options.signal);
    const results: Classification[] = [];
    for (const [index, text] of texts.entries()) {
      if (pacer.due) await pacer.pause();
      layer.starts[1] = this.#table.encode(featuresOf(text), layer.places, layer.values, 0);
      if (embeddings) vector.set(embeddingAt(embeddings, index));
      const usable = layer.starts[1] > 0 || (embeddings && !empty.has(index));
      results.push({ labels: usable ? topLabels(this.labels, softmax(layer.score(0)), selection) : [] });
    }
    return results;
  }
}
