import { randomUUID } from 'node:crypto';
import { closeSync } from 'node:fs';
import { modelClosed, WordwellError } from '../errors.js';
import { Pacer } from '../kernels/pacer.js';
import type { Ranking } from '../kernels/top-k.js';
import { effortFor } from '../neighbors/effort.js';
import { NeighborIndex } from '../neighbors/neighbor-index.js';
import { Rescorer } from '../neighbors/rescorer.js';
import { MAX_UNINDEXED_ROWS, needsIndex, RESCORE_WORK } from '../neighbors/search.js';
import { type IndexFile, rowSource, storedIndex, temporaryIndex } from '../store/index-file.js';
import type { Store } from '../store/store.js';
import { wordText } from '../text/word-text.js';
import type { Word } from './match.js';
import { NeighborList } from './neighbor-list.js';
import {
  checkOptions,
  DEFAULT_K,
  DEFAULT_RECALL,
  type Lookup,
  type Neighbor,
  type NeighborOptions,
  type NeighborQuery,
  queryOf,
  type Terms,
  TermsBuilder,
  wordsOf,
} from './neighbor-query.js';
import { type Planned, releaseTarget, searchInThreads } from './neighbor-queue.js';
import { withinTurn } from './neighbor-turn.js';

/** A search expected to take less work than this, some 300 µs, is not worth the trip to another thread. */
const INLINE_WORK = 12_000;
/** One that turns out to take more than this is handed over after all. */
const MAX_INLINE_WORK = 4 * INLINE_WORK;
const MAX_INLINE_WORDS = 8;
/** A batch is looked up this many queries at a time, so that its memory does not grow with its length. */
const WINDOW_QUERIES = 4096;

type Query = Word | NeighborQuery;

/** A model's neighbour search: plans each query, and answers it here if it is tiny and in the pool if not. */
export class NeighborSearch {
  readonly #model: Lookup;
  readonly #store: Store;
  readonly #target = { id: randomUUID(), users: new Int32Array(new SharedArrayBuffer(4)) };
  readonly #inProgress = new Set<Promise<unknown>>();
  #closing?: Promise<void>;
  #file?: IndexFile;
  #building?: Promise<IndexFile>;
  #searchesWithoutIndex = 0;
  #index?: NeighborIndex;
  #rescorer?: Rescorer;

  constructor(model: Lookup & { readonly store: Store }) {
    this.#model = model;
    this.#store = model.store;
    this.#file = storedIndex(model.store);
  }

  /** Answers without leaving this turn of the event loop, or returns undefined if that would take too long. */
  atOnce(query: Query, options: NeighborOptions = {}): Neighbor[] | undefined {
    this.#check(options);
    if (options.among || this.#lacksIndex(options)) return undefined;
    return withinTurn(() => this.#answerHere(queryOf(query), options));
  }

  async one(query: Query, options: NeighborOptions = {}): Promise<Neighbor[]> {
    return this.atOnce(query, options) ?? this.inThread(query, options);
  }

  async inThread(query: Query, options: NeighborOptions): Promise<Neighbor[]> {
    this.#check(options);
    const [neighbors] = await this.#track(this.#answer([query], options, false));
    return neighbors as Neighbor[];
  }

  async batch(queries: readonly Query[], options: NeighborOptions = {}): Promise<(Neighbor[] | null)[]> {
    this.#check(options);
    return this.#track(this.#answer(queries, options, true));
  }

  /** Lets searches in progress finish, then lets go of the store. */
  close(): Promise<void> {
    this.#closing ??= Promise.allSettled(this.#inProgress).then(async () => {
      await releaseTarget(this.#target);
      if (this.#building && this.#file) closeSync(this.#file.fd);
      this.#index = undefined;
    });
    return this.#closing;
  }

  #answerHere(query: NeighborQuery, options: NeighborOptions): Neighbor[] | undefined {
    const words = wordsOf(query, options.method);
    if (words.length > MAX_INLINE_WORDS) return undefined;
    const builder = new TermsBuilder(this.#model, options);
    for (const word of words) builder.add(word);
    const { search, work } = this.#plan(builder.finish(query), options);
    if (work > INLINE_WORK) return undefined;
    if (!this.#file || !needsIndex(search)) {
      this.#rescorer ??= new Rescorer(rowSource(this.#store));
      return this.#neighbors(this.#rescorer.scoreAll(search));
    }
    this.#index ??= new NeighborIndex(rowSource(this.#store), this.#file.summary, this.#file.fd);
    const ranking = this.#index.searchWithin(search, MAX_INLINE_WORK);
    return ranking && this.#neighbors(ranking);
  }

  async #answer(queries: readonly Query[], options: NeighborOptions, isBatch: boolean): Promise<(Neighbor[] | null)[]> {
    const pacer = new Pacer(options.signal);
    const list = options.among && (await NeighborList.of(this.#model, options.among, options, pacer));
    const results: (Neighbor[] | null)[] = [];
    for (let first = 0; first < queries.length; first += WINDOW_QUERIES) {
      const window: (Terms | undefined)[] = [];
      for (const query of queries.slice(first, first + WINDOW_QUERIES).map(queryOf)) {
        try {
          const builder = new TermsBuilder(this.#model, options);
          for (const word of wordsOf(query, options.method)) {
            builder.add(word);
            if (pacer.due) await pacer.pause();
          }
          window.push(builder.finish(query));
        } catch (error) {
          if (!isBatch || !(error instanceof WordwellError) || options.signal?.aborted) throw error;
          const place = `queries.${first + window.length}`;
          if (error.code !== 'unknown_word') throw new WordwellError(error.code, `${place}.${error.message}`);
          window.push(undefined);
        }
        if (pacer.due) await pacer.pause();
      }
      // Scoring every row is several times quicker than indexing them, and a command asks only once.
      if (this.#lacksIndex(options) && (queries.length > 1 || this.#searchesWithoutIndex++ > 0))
        await this.#buildIndex();
      const planned = window.flatMap((terms) => (terms ? [this.#plan(terms, options, list)] : []));
      const target = { ...this.#target, handle: this.#store.handle, index: this.#file };
      const rankings = (await searchInThreads(target, planned, options.signal)).values();
      for (const terms of window) {
        if (window.length > 1 && pacer.due) await pacer.pause();
        results.push(terms ? this.#neighbors(rankings.next().value as Ranking, list) : null);
      }
    }
    return results;
  }

  #plan({ terms, positives, own, named }: Terms, options: NeighborOptions, list?: NeighborList): Planned {
    const { words, dimensions } = this.#store.manifest;
    const { k = DEFAULT_K, minSimilarity: least = Number.NEGATIVE_INFINITY } = options;
    const excluded = named.map((match) => (list ? list.placeOf(match) : match.rank));
    let rankLimit = list?.size ?? Math.min(words, options.mostFrequent ?? words);
    // Every row ties with every other, so the first ones win.
    if (terms.every(isZero)) rankLimit = Math.min(rankLimit, k + excluded.length);
    const among = list?.vectors;
    const search = { terms, positives, own, k, excluded, rankLimit, among, least, effort: undefined };
    const rowWork = RESCORE_WORK * Math.ceil((terms.length * dimensions) / 1024);
    if (!this.#file || !needsIndex(search)) return { search, work: rankLimit * rowWork };

    const { summary } = this.#file;
    const approximate = options.search === 'approximate' && positives === undefined;
    const chosen = approximate ? effortFor(summary, search, words, options.recall ?? DEFAULT_RECALL) : undefined;
    const share = positives === undefined ? (chosen?.cost ?? 1) : 4 * terms.length;
    const work =
      summary.exactWork * share * Math.max(1, Math.log10(k)) + Math.min(k + excluded.length, rankLimit) * rowWork;
    return { search: chosen ? { ...search, effort: chosen.effort } : search, work };
  }

  #neighbors({ ids, scores }: Ranking, list?: NeighborList): Neighbor[] {
    if (list) return ids.map((place, at) => list.neighbor(place, scores[at]));
    const { vocabulary } = this.#store;
    return ids.map((rank, at) => ({ word: wordText(vocabulary.word(rank)), similarity: scores[at], rank }));
  }

  #check(options: NeighborOptions): void {
    if (this.#closing) throw modelClosed();
    options.signal?.throwIfAborted();
    checkOptions(options);
  }

  #lacksIndex({ among, mostFrequent = Number.POSITIVE_INFINITY }: NeighborOptions): boolean {
    return !this.#file && !among && Math.min(this.#store.manifest.words, mostFrequent) > MAX_UNINDEXED_ROWS;
  }

  async #buildIndex(): Promise<void> {
    this.#building ??= temporaryIndex(this.#store, {}).catch((error: unknown) => {
      this.#building = undefined;
      throw error;
    });
    this.#file = await this.#building;
  }

  #track<Result>(work: Promise<Result>): Promise<Result> {
    this.#inProgress.add(work);
    return work.finally(() => this.#inProgress.delete(work));
  }
}

function isZero(vector: Float32Array): boolean {
  return vector.every((value) => value === 0);
}
