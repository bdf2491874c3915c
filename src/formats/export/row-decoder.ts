import { RowSum } from '../../kernels/row-sum.js';
import { addNgramRows, type Buckets } from '../../subwords/compose.js';
import type { ModelRows } from '../model-rows.js';

/**
 * A model's rows as numbers, in both senses that files use: a word's finished vector, and the own row from which
 * fastText composes it. A model holds only one of the two. Each result is valid until the next call.
 */
export class RowDecoder {
  readonly #rows: ModelRows;
  readonly #sum: RowSum;
  readonly #row: Float32Array;
  readonly buckets?: Buckets;

  constructor(rows: ModelRows) {
    const { codec, dimensions, subwords } = rows;
    this.#rows = rows;
    this.#sum = new RowSum(dimensions);
    this.#row = new Float32Array(dimensions);
    const kept = subwords?.kept && new Set(subwords.kept);
    this.buckets = subwords && {
      ...subwords,
      read(bucket: number, into: Float32Array): boolean {
        if (kept && !kept.has(bucket)) return false;
        codec.decode(subwords.row(bucket), 0, into);
        return true;
      },
    };
  }

  vector(rank: number): Float32Array {
    if (!this.#rows.supervised || !this.buckets) return this.#stored(rank);
    const sum = this.#sum;
    sum.reset();
    sum.row.set(this.#stored(rank));
    sum.add();
    addNgramRows(this.#rows.vocabulary.word(rank), this.buckets, sum);
    return sum.mean();
  }

  /** The row that gives a word its vector when averaged with the rows that `spelling` has in `buckets`. */
  ownRow(rank: number, spelling: Uint8Array, buckets: Buckets | undefined): Float32Array {
    const row = this.#stored(rank);
    if (this.#rows.supervised || !buckets) return row;
    const sum = this.#sum;
    sum.reset();
    addNgramRows(spelling, buckets, sum);
    const { count } = sum;
    const mean = sum.mean();
    for (let at = 0; at < row.length; at++) row[at] += count * (row[at] - mean[at]);
    return row;
  }

  #stored(rank: number): Float32Array {
    this.#rows.codec.decode(this.#rows.wordRow(rank), 0, this.#row);
    return this.#row;
  }
}
