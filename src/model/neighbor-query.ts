import { formatCount, WordwellError } from '../errors.js';
import { MAX_TERMS, type Search } from '../neighbors/search.js';
import { dot } from './cosine.js';
import type { Match, MatchOptions, Word } from './match.js';

export const DEFAULT_K = 10;
export const DEFAULT_RECALL = 0.95;

/** What to search near: a word, a vector, or positive and negative words. */
export interface NeighborQuery {
  readonly word?: Word;
  readonly vector?: ArrayLike<number>;
  readonly positive?: readonly Word[];
  readonly negative?: readonly Word[];
}

export interface NeighborOptions extends MatchOptions {
  /** How many neighbours; 10 by default. */
  readonly k?: number;
  /** How positive and negative words are combined: 3CosAdd, the default, or 3CosMul. */
  readonly method?: 'add' | 'multiply';
  /** Search only this many of the most frequent words. */
  readonly mostFrequent?: number;
  /** Search only these words, known or composed from n-grams. Those with no vector are left out. */
  readonly among?: readonly Word[];
  readonly minSimilarity?: number;
  /** `exact` by default. */
  readonly search?: 'exact' | 'approximate';
  /** The share of the true neighbours that an approximate search should find on average; 0.95 by default. */
  readonly recall?: number;
  readonly signal?: AbortSignal;
}

export interface Neighbor {
  readonly word: string;
  /** The cosine, or with 3CosMul its score. */
  readonly similarity: number;
  /** 0 is the most frequent word; −1 is a word from `among` that is not in the vocabulary. */
  readonly rank: number;
}

/** The part of a model that queries need. */
export interface Lookup {
  readonly dimensions: number;
  lookup(word: Word, into: Float32Array, options?: MatchOptions): Match | undefined;
  require(word: Word, into: Float32Array, options?: MatchOptions): Match;
}

/** A query as vectors, and the words that it names. */
export interface Terms extends Pick<Search, 'terms' | 'positives' | 'own'> {
  readonly named: readonly Match[];
}

const invalid = (message: string): WordwellError => new WordwellError('invalid_request', message);

export function checkOptions({ k, mostFrequent, minSimilarity, method, search, recall }: NeighborOptions): void {
  checkCount('k', k);
  checkCount('mostFrequent', mostFrequent);
  if (minSimilarity !== undefined && !Number.isFinite(minSimilarity)) throw invalid('minSimilarity: give a number.');
  if (method && method !== 'add' && method !== 'multiply') throw invalid('method: give add or multiply.');
  if (search && search !== 'exact' && search !== 'approximate') throw invalid('search: give exact or approximate.');
  if (recall === undefined) return;
  if (!(recall > 0 && recall <= 1)) throw invalid(`recall: ${recall} is not above 0 and at most 1.`);
  if (search !== 'approximate') throw invalid('recall: it is for approximate search. Ask for that, or leave it out.');
}

function checkCount(field: string, value = 1): void {
  if (!Number.isInteger(value) || value < 1) throw invalid(`${field}: ${value} is not a whole number of at least 1.`);
}

export function queryOf(query: Word | NeighborQuery): NeighborQuery {
  return typeof query === 'string' || query instanceof Uint8Array ? { word: query } : query;
}

/** Checks a query, and lists the words that must be looked up for it. */
export function wordsOf({ word, vector, positive = [], negative = [] }: NeighborQuery, method?: string): Word[] {
  const count = positive.length + negative.length;
  if (Number(word !== undefined) + Number(vector !== undefined) + Number(count > 0) !== 1) {
    throw invalid('word: give just one of a word, a vector, or positive and negative words.');
  }
  if (method === 'multiply' && positive.length === 0) throw invalid('positive: 3CosMul needs a positive word.');
  if (method === 'multiply' && count > MAX_TERMS) {
    const sizes = `${formatCount(count)} words are over 3CosMul's limit of ${MAX_TERMS}`;
    throw new WordwellError('limit_exceeded', `positive: ${sizes}. Give fewer, or add them.`);
  }
  return word === undefined ? [...positive, ...negative] : [word];
}

/** Gathers a query's words one at a time, since thousands take too long for one turn of the event loop. */
export class TermsBuilder {
  readonly #vectors: Float32Array[] = [];
  readonly #named: Match[] = [];

  constructor(
    readonly model: Lookup,
    readonly options: NeighborOptions,
  ) {}

  add(word: Word): void {
    const vector = new Float32Array(this.model.dimensions);
    this.#named.push(this.model.require(word, vector, this.options));
    this.#vectors.push(vector);
  }

  finish({ word, vector, positive = [] }: NeighborQuery): Terms {
    const [terms, named] = [this.#vectors, this.#named];
    if (vector) return { terms: [checkedVector(vector, this.model.dimensions)], named };
    if (this.options.method === 'multiply') return { terms, positives: positive.length, named };
    if (word === undefined) return { terms: [sumOfUnits(terms, positive.length)], named };
    return { terms, own: named[0].rank < 0 ? undefined : named[0].rank, named };
  }
}

function sumOfUnits(vectors: readonly Float32Array[], positives: number): Float32Array {
  const sum = new Float64Array(vectors[0].length);
  vectors.forEach((vector, index) => {
    const factor = (index < positives ? 1 : -1) / (Math.sqrt(dot(vector, vector)) || 1);
    for (let at = 0; at < sum.length; at++) sum[at] += factor * vector[at];
  });
  return new Float32Array(sum);
}

function checkedVector(values: ArrayLike<number>, dimensions: number): Float32Array {
  if (values.length !== dimensions) {
    throw invalid(`vector: it has ${formatCount(values.length)} values, and the model has ${dimensions} dimensions.`);
  }
  const vector = new Float32Array(values);
  const square = dot(vector, vector);
  if (!Number.isFinite(square)) throw invalid('vector: every value must be a number that fits a float32.');
  if (square === 0) throw invalid('vector: it is all zeros, so it has no direction.');
  return vector;
}
