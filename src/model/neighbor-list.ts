import type { Pacer } from '../kernels/pacer.js';
import { wordText } from '../text/word-text.js';
import type { Match, Word } from './match.js';
import type { Lookup, Neighbor, NeighborOptions } from './neighbor-query.js';

const keyOf = ({ bytes }: Match): string => Buffer.from(bytes).toString('latin1');

/** The words that a search is restricted to, looked up once for all the queries of a batch. */
export class NeighborList {
  /** In shared memory, so that no thread is sent a copy. */
  readonly vectors: Float32Array;
  readonly #matches: Match[] = [];
  readonly #places = new Map<string, number>();

  static async of(
    model: Lookup,
    words: readonly Word[],
    options: NeighborOptions,
    pacer: Pacer,
  ): Promise<NeighborList> {
    const list = new NeighborList(words.length * model.dimensions);
    const { mostFrequent } = options;
    const vector = new Float32Array(model.dimensions);
    for (const word of words) {
      if (pacer.due) await pacer.pause();
      const match = model.lookup(word, vector, options);
      if (match && (!mostFrequent || (match.rank >= 0 && match.rank < mostFrequent))) list.#add(match, vector);
    }
    return list;
  }

  private constructor(values: number) {
    this.vectors = new Float32Array(new SharedArrayBuffer(4 * values));
  }

  get size(): number {
    return this.#matches.length;
  }

  /** −1 if it is not listed. */
  placeOf(match: Match): number {
    return this.#places.get(keyOf(match)) ?? -1;
  }

  neighbor(place: number, similarity: number): Neighbor {
    const { bytes, rank } = this.#matches[place];
    return { word: wordText(bytes), similarity, rank };
  }

  #add(match: Match, vector: Float32Array): void {
    const key = keyOf(match);
    if (this.#places.has(key)) return;
    this.vectors.set(vector, this.size * vector.length);
    this.#places.set(key, this.size);
    this.#matches.push(match);
  }
}
