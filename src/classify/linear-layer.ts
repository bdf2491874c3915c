import { paddedLength } from '../kernels/directions.js';
import type { LinearKernels } from '../kernels/linear.js';
import { allocate, instantiate } from '../kernels/wasm.js';

export interface LayerShape {
  readonly classes: number;
  readonly dimensions: number;
  readonly features: number;
}

/** Weights, with room beside them for some inputs, each a text vector and sparse features. */
export class LinearLayer {
  /** A row for each dimension, one for the bias, then one for each feature. A row has a padded column for each class. */
  readonly weights: Float32Array;
  /** The features of input `i` are `places` and `values` from `starts[i]` up to `starts[i + 1]`. */
  readonly starts: Uint32Array;
  readonly places: Uint32Array;
  readonly values: Float32Array;
  /** One value a class: what `score` writes and `update` reads. */
  readonly output: Float32Array;
  readonly #rows: Uint32Array;
  readonly #vectors: Float32Array;
  readonly #rowBytes: number;
  readonly #kernels: LinearKernels;

  constructor(
    readonly shape: LayerShape,
    inputs: number,
    inputFeatures: number,
  ) {
    const [rows, width] = [shape.dimensions + 1, paddedLength(shape.classes)];
    const { memory, views } = allocate({
      rows: [Uint32Array, rows],
      vectors: [Float32Array, inputs * rows],
      places: [Uint32Array, inputFeatures],
      values: [Float32Array, inputFeatures],
      output: [Float32Array, width],
      weights: [Float32Array, (rows + shape.features) * width],
    });
    for (let row = 0; row < rows; row++) views.rows[row] = row;
    for (let input = 1; input <= inputs; input++) views.vectors[input * rows - 1] = 1;
    this.weights = views.weights;
    this.starts = new Uint32Array(inputs + 1);
    this.places = views.places;
    this.values = views.values;
    this.output = views.output.subarray(0, shape.classes);
    this.#rows = views.rows;
    this.#vectors = views.vectors;
    this.#rowBytes = 4 * width;
    this.#kernels = instantiate('linear', memory);
  }

  /** An input's text vector, to read or write. */
  vector(input: number): Float32Array {
    return this.#vectors.subarray(input * this.#rows.length, (input + 1) * this.#rows.length - 1);
  }

  score(input: number): Float32Array {
    this.output.fill(0);
    this.#apply(this.#kernels.score, input);
    return this.output;
  }

  /** Adds the input, times each class's value in `output`, to that class's weights. */
  update(input: number): void {
    this.#apply(this.#kernels.update, input);
  }

  #apply(kernel: LinearKernels['score'], input: number): void {
    const { length: rows, byteOffset: rowNumbers } = this.#rows;
    const [weights, output, rowBytes] = [this.weights.byteOffset, this.output.byteOffset, this.#rowBytes];
    const start = this.starts[input];
    const [places, values] = [this.places.byteOffset + 4 * start, this.values.byteOffset + 4 * start];
    kernel(rowNumbers, this.#vectors.byteOffset + 4 * rows * input, rows, weights, rowBytes, output);
    kernel(places, values, this.starts[input + 1] - start, weights + rows * rowBytes, rowBytes, output);
  }
}
