import type { Supervised } from '../formats/model-rows.js';
import { type DirectionKernels, paddedLength } from '../kernels/directions.js';
import { Pacer } from '../kernels/pacer.js';
import { allocate, instantiate } from '../kernels/wasm.js';
import { StaticEmbedder } from '../model/text-embedder.js';
import { PART_LENGTH } from '../model/text-pooler.js';
import { FILES } from '../store/manifest.js';
import type { Store } from '../store/store.js';
import { damaged } from '../store/stored-files.js';
import {
  type Classification,
  type Classifier,
  type ClassifyOptions,
  type ScoredLabel,
  type Selection,
  selectionOf,
  sigmoid,
  softmax,
  topLabels,
  withoutPrefix,
} from './classifier.js';
import { EPSILON, LabelTree } from './label-tree.js';

/** fastText reads its sigmoid from a table of 512 steps, without interpolating. */
function tableSigmoid(score: number): number {
  if (Math.abs(score) > 8) return score > 0 ? 1 : 0;
  return sigmoid(Math.floor(Math.fround(score + 8) * 32) / 32 - 8);
}

/** Predicts with a supervised fastText model, as fastText does. */
export class FastTextClassifier implements Classifier {
  readonly labels: readonly string[];
  readonly #embedder: StaticEmbedder;
  readonly #loss: Supervised['loss'];
  readonly #tree?: LabelTree;
  readonly #math: DirectionKernels;
  readonly #rowBytes: number;
  readonly #hidden: Float32Array;
  readonly #output: Float32Array;
  readonly #scores: Float32Array;

  constructor(store: Store, { labels, labelCounts, loss }: Omit<Supervised, 'output'>) {
    const { dimensions } = store.manifest;
    const width = paddedLength(dimensions);
    const { memory, views } = allocate({
      hidden: [Float32Array, width],
      output: [Float32Array, (labels.length + 3) * width], // The kernel takes four rows at a time.
      scores: [Float32Array, paddedLength(labels.length)],
    });
    const output = new Float32Array((store.readFile(FILES.output) ?? new Uint8Array(0)).buffer);
    if (output.length !== labels.length * dimensions) throw damaged(store.handle.folder, 'a label has no row');
    for (const row of labels.keys()) {
      views.output.set(output.subarray(row * dimensions, (row + 1) * dimensions), row * width);
    }
    this.labels = labels.map(withoutPrefix);
    this.#embedder = StaticEmbedder.of(store);
    this.#loss = loss;
    this.#tree = loss === 'hs' ? new LabelTree(this.labels, labelCounts) : undefined;
    this.#math = instantiate('directions', memory);
    this.#rowBytes = 4 * width;
    this.#hidden = views.hidden;
    this.#output = views.output;
    this.#scores = views.scores.subarray(0, labels.length);
  }

  async classify(texts: readonly string[], options: ClassifyOptions = {}): Promise<Classification[]> {
    const selection = selectionOf(options);
    const pacer = new Pacer(options.signal);
    const results: Classification[] = [];
    for (const text of texts) {
      if (text.length <= PART_LENGTH) results.push(this.#classifyOne(text, selection));
      else results.push(await this.#classifyLong(text, selection, options.signal));
      if (results.length % 8 === 0 && pacer.due) await pacer.pause();
    }
    return results;
  }

  classifyNow(text: string, options?: ClassifyOptions): Classification {
    return this.#classifyOne(text, selectionOf(options));
  }

  #classifyOne(text: string, selection: Selection): Classification {
    return { labels: this.#embedder.embedInto(text, this.#hidden, 'fasttext') ? this.#predict(selection) : [] };
  }

  async #classifyLong(text: string, selection: Selection, signal?: AbortSignal): Promise<Classification> {
    const { vectors, empty } = await this.#embedder.embed([text], { pooling: 'fasttext', signal });
    this.#hidden.set(vectors);
    return { labels: empty.length === 0 ? this.#predict(selection) : [] };
  }

  #predict(selection: Selection): ScoredLabel[] {
    if (this.#tree) return this.#tree.search((node) => this.#score(node, 1)[0], selection);
    const scores = this.#score(0, this.labels.length);
    if (this.#loss === 'softmax') softmax(scores);
    else for (let index = 0; index < scores.length; index++) scores[index] = tableSigmoid(scores[index]);
    return topLabels(this.labels, scores, selection, EPSILON);
  }

  /** The hidden vector's dot product with `count` output rows. */
  #score(firstRow: number, count: number): Float32Array {
    const rows = this.#output.byteOffset + firstRow * this.#rowBytes;
    this.#math.project(this.#hidden.byteOffset, this.#rowBytes, rows, count, this.#scores.byteOffset);
    return this.#scores;
  }
}
