import { quote, WordwellError } from '../errors.js';
import type { Store } from '../store/store.js';
import { wordText } from '../text/word-text.js';
import { composition, type Subword } from './composition.js';
import { cosine } from './cosine.js';
import type { Embeddings, EmbedOptions } from './embedder.js';
import { type Match, type MatchOptions, matchWord, type Word } from './match.js';
import type { Neighbor, NeighborOptions, NeighborQuery } from './neighbor-query.js';
import { NeighborSearch } from './neighbor-search.js';
import { StaticEmbedder } from './text-embedder.js';

/** How a word was found. */
export interface Found {
  readonly word: string;
  readonly source: 'vocabulary' | 'subwords';
  /** The form that was used, if it is not the word as given. */
  readonly matched?: string;
}

export interface WordVector extends Found {
  readonly vector: Float32Array;
}

export interface Miss {
  readonly word: string;
  readonly source: 'none';
  readonly matched?: undefined;
  readonly vector: null;
}

const shown = (word: Word): string => (typeof word === 'string' ? word : wordText(word));

/** A word-embedding model: what the routes, the commands and the library all ask. */
export class Model {
  readonly dimensions: number;
  readonly fingerprint: string;
  readonly language: string | undefined;
  #neighborSearch?: NeighborSearch;

  constructor(
    readonly store: Store,
    readonly name: string,
  ) {
    this.dimensions = store.manifest.dimensions;
    this.fingerprint = store.manifest.fingerprint;
    this.language = store.manifest.facts.language;
  }

  /** Writes a word's vector to `into`, or returns undefined if there is nothing to build it from. */
  lookup(word: Word, into: Float32Array, options?: MatchOptions): Match | undefined {
    return matchWord(this.store, word, into, options);
  }

  /** The same, but a miss is an `unknown_word` error. */
  require(word: Word, into: Float32Array, options?: MatchOptions): Match {
    const match = this.lookup(word, into, options);
    if (!match) throw this.unknownWord(word);
    return match;
  }

  unknownWord(word: Word): WordwellError {
    const reason = this.store.buckets?.maxn ? 'none of its n-grams has a vector' : 'the model has no n-grams';
    return new WordwellError('unknown_word', `${quote(shown(word))} is not in ${this.name}, and ${reason}.`);
  }

  vector(word: Word, options?: MatchOptions): WordVector {
    const vector = new Float32Array(this.dimensions);
    const { source, matched } = this.require(word, vector, options);
    return { word: shown(word), source, matched, vector };
  }

  /** One result a word, in order. The vectors are rows of one matrix. */
  vectors(words: readonly Word[], options?: MatchOptions): (WordVector | Miss)[] {
    const matrix = new Float32Array(words.length * this.dimensions);
    return words.map((word, at) => {
      const vector = matrix.subarray(at * this.dimensions, (at + 1) * this.dimensions);
      const match = this.lookup(word, vector, options);
      return match
        ? { word: shown(word), source: match.source, matched: match.matched, vector }
        : { word: shown(word), source: 'none', vector: null };
    });
  }

  /** How a word's vector is composed. A word whose n-grams all lack a vector still lists them, under source `none`. */
  subwords(word: Word, options?: MatchOptions): (Found | Omit<Miss, 'vector'>) & { readonly subwords: Subword[] } {
    const vector = new Float32Array(this.dimensions);
    const match = this.lookup(word, vector, options);
    const subwords = composition(this.store, match ?? { bytes: Buffer.from(word), rank: -1 }, vector);
    if (match) return { word: shown(word), source: match.source, matched: match.matched, subwords };
    if (subwords.length === 0) throw this.unknownWord(word);
    return { word: shown(word), source: 'none', subwords };
  }

  /** The cosine of two words' vectors. */
  similarity(a: Word, b: Word, options?: MatchOptions): number {
    return cosine(this.vector(a, options).vector, this.vector(b, options).vector);
  }

  /** One vector for each whole text. */
  embed(texts: readonly string[], options?: EmbedOptions): Promise<Embeddings> {
    return StaticEmbedder.of(this.store).embed(texts, options);
  }

  get neighborSearch(): NeighborSearch {
    this.#neighborSearch ??= new NeighborSearch(this);
    return this.#neighborSearch;
  }

  /** The words closest to a word, a vector or an analogy, best first. */
  neighbors(query: Word | NeighborQuery, options?: NeighborOptions): Promise<Neighbor[]> {
    return this.neighborSearch.one(query, options);
  }

  /** The same for many queries at once, in order. One that names a word with no vector gets null. */
  neighborsBatch(
    queries: readonly (Word | NeighborQuery)[],
    options?: NeighborOptions,
  ): Promise<(Neighbor[] | null)[]> {
    return this.neighborSearch.batch(queries, options);
  }

  async close(): Promise<void> {
    if (this.#neighborSearch) await this.#neighborSearch.close();
    return this.store.close();
  }
}
