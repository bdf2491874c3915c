import type { MatrixKernels } from '../kernels/matrix.js';
import { type Ranking, TopK } from '../kernels/top-k.js';
import { allocate, instantiate } from '../kernels/wasm.js';
import { geometryOf, type RowSource } from './layout.js';
import { MAX_TERMS, type Search } from './search.js';

/** As in gensim, where it keeps 3CosMul from dividing by zero. */
const EPSILON = 1e-6;

/** Scores rows from their true vectors. Every score that is reported comes from here. */
export class Rescorer {
  readonly #source: RowSource;
  readonly #stride: number;
  readonly #matrix: MatrixKernels;
  readonly #row: Float32Array;
  readonly #terms: Float32Array;
  readonly #squares = new Float64Array(MAX_TERMS);
  #loaded?: Search;

  constructor(source: RowSource) {
    const { stride } = geometryOf(source.dimensions);
    const { memory, views } = allocate({ row: [Float32Array, stride], terms: [Float32Array, MAX_TERMS * stride] });
    this.#source = source;
    this.#stride = stride;
    this.#matrix = instantiate('matrix', memory);
    this.#row = views.row.subarray(0, source.dimensions);
    this.#terms = views.terms;
  }

  offer(search: Search, rank: number, best: TopK): void {
    if (search.excluded.includes(rank)) return;
    if (search !== this.#loaded) this.#load(search);
    const { dimensions } = this.#source;
    if (search.among) this.#row.set(search.among.subarray(rank * dimensions, (rank + 1) * dimensions));
    else this.#source.read(rank, this.#row);
    const square = this.#matrix.dot(this.#row.byteOffset, this.#row.byteOffset, this.#stride);
    best.offer(rank, search.positives === undefined ? this.#cosine(0, square) : this.#product(search, square));
  }

  /** Scores every row that counts, with no index. */
  scoreAll(search: Search): Ranking {
    const best = new TopK(search.k, search.least);
    for (let rank = 0; rank < search.rankLimit; rank++) this.offer(search, rank, best);
    return best.finish();
  }

  #load(search: Search): void {
    search.terms.forEach((term, index) => {
      this.#terms.set(term, index * this.#stride);
      this.#squares[index] = this.#matrix.dot(this.#termAt(index), this.#termAt(index), this.#stride);
    });
    this.#loaded = search;
  }

  #cosine(term: number, rowSquare: number): number {
    const lengths = Math.sqrt(this.#squares[term] * rowSquare);
    if (lengths === 0) return 0;
    return Math.max(
      -1,
      Math.min(1, this.#matrix.dot(this.#termAt(term), this.#row.byteOffset, this.#stride) / lengths),
    );
  }

  #product({ terms, positives = 0 }: Search, rowSquare: number): number {
    let above = 1;
    let below = 1;
    for (let term = 0; term < terms.length; term++) {
      const factor = (1 + this.#cosine(term, rowSquare)) / 2;
      if (term < positives) above *= factor;
      else below *= factor;
    }
    return above / (below + EPSILON);
  }

  #termAt(index: number): number {
    return this.#terms.byteOffset + 4 * index * this.#stride;
  }
}
