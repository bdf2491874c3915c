import { formatCount, quote, WordwellError } from '../errors.js';
import { Pacer } from '../kernels/pacer.js';
import type { Ranking } from '../kernels/top-k.js';
import { Turns } from '../kernels/turns.js';
import { rankByBlend } from './blend.js';
import { rankByKeywords } from './bm25.js';
import { type Database, parseRecord, type Reader } from './database.js';
import type { Condition } from './filter.js';
import { type CollectionState, describe, requireTiedTo } from './state.js';
import { queryTerms } from './terms.js';
import type { SearchResult } from './types.js';
import { View } from './view.js';

/** The cosine's share of a hybrid score. The rest is BM25, as a share of the best document's. */
const VECTOR_SHARE = 0.5;
const MAX_RESULT_CHARACTERS = 64_000_000;

/** A checked query: with a text alone for `keyword`, an embedding alone for `vector`, and both for `hybrid`. */
export interface Query {
  readonly text?: string;
  readonly embedding?: { readonly vector: Float32Array; readonly fingerprint: string };
  readonly k: number;
  readonly filter?: Condition;
  readonly strictKeys?: boolean;
  readonly signal?: AbortSignal;
}

/** Searches one collection, in slices between which other requests are answered. */
export class Searcher {
  readonly turns = new Turns();
  readonly #view = new View();

  constructor(
    readonly database: Database,
    readonly name: string,
  ) {}

  search(query: Query): Promise<SearchResult[]> {
    return this.turns.take(async () => {
      query.signal?.throwIfAborted();
      const pacer = new Pacer(query.signal);
      const reader = this.database.snapshot();
      try {
        return await this.#results(reader, await this.#rank(reader, query, pacer), pacer);
      } finally {
        reader.done();
      }
    });
  }

  async #rank(reader: Reader, query: Query, pacer: Pacer): Promise<Ranking> {
    const { text, embedding, k, filter } = query;
    const state = reader.state(this.name);
    requireReady(state, query);
    const view = this.#view;
    await view.update(reader, state, pacer);
    await view.reset(reader, filter, pacer, query.strictKeys);
    const terms = text === undefined ? [] : queryTerms(text, state.language);
    const byKeywords = terms.length > 0 ? await rankByKeywords(reader, view, terms, k, pacer) : { ids: [], scores: [] };
    if (!embedding) return byKeywords;

    const { vector } = embedding;
    const vectorWeight = text === undefined ? 1 : VECTOR_SHARE;
    const keywordWeight = (1 - VECTOR_SHARE) / (byKeywords.scores[0] ?? 1);
    // A query with no vector is no closer to one document than to another.
    if (vector.every((value) => value === 0)) {
      return { ids: byKeywords.ids, scores: byKeywords.scores.map((score) => keywordWeight * score) };
    }
    return rankByBlend(reader, view, { vector, vectorWeight, keywordWeight, favorites: byKeywords.ids }, k, pacer);
  }

  async #results(reader: Reader, { ids, scores }: Ranking, pacer: Pacer): Promise<SearchResult[]> {
    const results: SearchResult[] = [];
    let characters = 0;
    for (const [at, place] of ids.entries()) {
      if (pacer.due) await pacer.pause();
      const record = reader.record(this.#view.numberAt(place));
      characters += record.length;
      if (characters > MAX_RESULT_CHARACTERS) {
        const limit = `the limit of ${formatCount(MAX_RESULT_CHARACTERS)} characters`;
        throw new WordwellError('limit_exceeded', `k: the documents found are over ${limit}. Ask for ${at} or fewer.`);
      }
      const { id, text, metadata } = parseRecord(record);
      results.push({ id, score: scores[at], text, metadata });
    }
    return results;
  }
}

/** Ranking some of the documents, or by two models at once, would give wrong results that look right. */
function requireReady(state: CollectionState, { embedding }: Query): void {
  if (embedding) requireTiedTo(state, embedding);
  const oldest = state.segments[0]?.edition ?? state.edition;
  if (oldest >= (embedding ? state.edition : state.termsEdition)) return;
  const { pending, documents } = describe(state);
  const left = `${formatCount(pending)} of ${formatCount(documents)} documents are left`;
  const meanwhile = oldest >= state.termsEdition ? ' Keyword search works meanwhile.' : '';
  throw new WordwellError('not_ready', `${quote(state.name)} is being embedded again: ${left}.${meanwhile}`);
}
