import { formatCount, quote, WordwellError } from '../errors.js';
import { Turns } from '../kernels/turns.js';
import type { Embedder } from '../model/embedder.js';
import type { JobOptions } from '../progress.js';
import { parseRecord } from './database.js';
import { toRecords } from './documents.js';
import { parseFilter } from './filter.js';
import type { Folder } from './folder.js';
import { reembed } from './reembed.js';
import { describe, requireTiedTo } from './state.js';
import {
  type CollectionInfo,
  type NewDocument,
  SEARCH_MODES,
  type SearchOptions,
  type SearchResult,
  type StoredDocument,
  type Upserted,
} from './types.js';

const MAX_QUERY_CHARACTERS = 32_768;

/** Documents that are searched together. Each call sees every write acknowledged before it, by any process. */
export class Collection {
  readonly name: string;
  readonly #folder: Folder;
  readonly #embedder?: Embedder;
  /** Keeps upserts that overlap in the order of their calls. */
  readonly #embedding = new Turns();

  constructor(folder: Folder, name: string, embedder?: Embedder) {
    this.name = name;
    this.#folder = folder;
    this.#embedder = embedder;
  }

  info(): CollectionInfo {
    return describe(this.#folder.state(this.name));
  }

  get(id: string): StoredDocument | undefined {
    return this.#folder.read(this.name, (reader, state) => {
      const number = reader.numberOf(state, id);
      return number === undefined ? undefined : parseRecord(reader.record(number));
    });
  }

  /** Adds the documents, replacing those with the same ids: all or none, and on the disk when this resolves. */
  async upsert(documents: readonly NewDocument[], { signal }: JobOptions = {}): Promise<Upserted> {
    const embedder = this.#requireEmbedder();
    requireTiedTo(this.#folder.state(this.name), embedder);
    const batch = await this.#embedding.take(async () => {
      const records = await toRecords(documents, signal);
      const texts = documents.map(({ text }) => text);
      const { vectors } = await embedder.embed(texts, { signal });
      return { name: this.name, records, vectors, fingerprint: embedder.fingerprint };
    });
    return this.#folder.writer.run('upsert', batch, signal);
  }

  /** Returns how many of the ids were there. */
  async delete(ids: readonly string[], { signal }: JobOptions = {}): Promise<number> {
    const { name } = this.#folder.state(this.name);
    return this.#folder.writer.run('remove', { name, ids }, signal);
  }

  /** The best documents for a query, best first. Of two with one score, the one written earlier comes first. */
  async search(query: string, options: SearchOptions = {}): Promise<SearchResult[]> {
    const { k = 10, mode = 'hybrid', strictKeys, signal } = options;
    checkQuery(query, k, mode);
    const filter = options.filter ? parseFilter(options.filter) : undefined;
    if (mode === 'keyword')
      return this.#folder.searcher(this.name).search({ text: query, k, filter, strictKeys, signal });
    const embedder = this.#requireEmbedder();
    const { vectors } = await embedder.embed([query], { signal });
    const embedding = { vector: vectors, fingerprint: embedder.fingerprint };
    const text = mode === 'hybrid' ? query : undefined;
    return this.#folder.searcher(this.name).search({ text, embedding, k, filter, strictKeys, signal });
  }

  /** Resolves once no document is pending after a change of model. */
  async reembed(job: JobOptions = {}): Promise<void> {
    await reembed(this.#folder, this.name, this.#requireEmbedder(), job);
  }

  #requireEmbedder(): Embedder {
    if (this.#embedder) return this.#embedder;
    const needs = `${quote(this.name)} needs the model ${quote(this.info().model)}, which is not loaded`;
    throw new WordwellError('model_changed', `${needs}. Load it, switch to another, or search by keyword.`);
  }
}

function checkQuery(query: string, k: number, mode: string): void {
  if (!Number.isInteger(k) || k < 1) throw new WordwellError('invalid_request', 'k: give a whole number above 0.');
  if (!SEARCH_MODES.some((known) => known === mode)) {
    throw new WordwellError('invalid_request', `mode: ${quote(mode)} is not one of ${SEARCH_MODES.join(', ')}.`);
  }
  if (query.length <= MAX_QUERY_CHARACTERS) return;
  const sizes = `${formatCount(query.length)} characters is over the limit of ${formatCount(MAX_QUERY_CHARACTERS)}`;
  throw new WordwellError('limit_exceeded', `query: ${sizes}. Shorten it.`);
}
