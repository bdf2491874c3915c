import { WordwellError } from '../errors.js';
import type { Embedder } from '../model/embedder.js';
import type { JobOptions } from '../progress.js';
import { languageCode } from '../text/language.js';
import { Collection } from './collection.js';
import { problemWithName } from './documents.js';
import { Folder } from './folder.js';
import { describe, isTiedTo, type ModelRecord } from './state.js';
import type { CollectionInfo } from './types.js';

/** A model that can embed texts, under the name that a server would give it. */
export interface CollectionModel {
  readonly name: string;
  readonly embedder: Embedder;
  /** Remembered, so that later commands need not be told. */
  readonly path?: string;
}

export interface CollectionOptions extends JobOptions {
  /** Decides how keywords are stemmed. A new collection takes the model's by default. */
  readonly language?: string;
  /** Refuse a collection that has another model, version or language, instead of embedding it again. */
  readonly keepModel?: boolean;
}

export function modelRecord({ name, embedder, path }: CollectionModel, since: number): ModelRecord {
  return { name, fingerprint: embedder.fingerprint, dimensions: embedder.dimensions, path, since };
}

/** The collections in one data folder, which any number of processes on a machine may share. */
export class Collections {
  /** @internal */
  readonly folder: Folder;

  constructor(dataDir: string) {
    this.folder = new Folder(dataDir);
  }

  list(): CollectionInfo[] {
    return this.folder.states().map(describe);
  }

  /** A collection that is ready to search with this model: created if it is new, embedded again if it had another. */
  async open(
    name: string,
    given: CollectionModel | (Embedder & { readonly name: string }),
    options: CollectionOptions = {},
  ): Promise<Collection> {
    const model = 'embedder' in given ? given : { name: given.name, embedder: given };
    await this.put(name, model, options);
    const collection = this.get(name, model.embedder);
    await collection.reembed(options);
    return collection;
  }

  /** A collection as it is. Without its embedder it can still get, delete and search by keyword. */
  get(name: string, embedder?: Embedder): Collection {
    return new Collection(this.folder, this.folder.state(name).name, embedder);
  }

  /** Creates a collection, or ties it to another model or language, leaving its documents pending. True if it is new. */
  async put(name: string, model: CollectionModel, options: CollectionOptions = {}): Promise<boolean> {
    const problem = /^\.\.?$/.test(name) ? 'is . or .., which no URL can carry' : problemWithName(name);
    if (problem) throw new WordwellError('invalid_request', `The collection's name ${problem}.`);
    const language = options.language === undefined ? undefined : languageCode(options.language);
    const state = this.folder.findState(name);
    const sameModel = state && isTiedTo(state, model.embedder) && state.model.name === model.name;
    const samePath = model.path === undefined || model.path === state?.model.path;
    if (sameModel && samePath && (language ?? state.language) === state.language) return false;
    const change = { name, model: modelRecord(model, Date.now()), language, modelLanguage: model.embedder.language };
    return this.folder.writer.run('put', { ...change, keepModel: options.keepModel }, options.signal);
  }

  /** Deletes a collection and all its documents. */
  async drop(name: string, { signal }: JobOptions = {}): Promise<void> {
    const state = this.folder.state(name);
    await this.folder.writer.run('drop', { name: state.name }, signal);
  }

  close(): Promise<void> {
    return this.folder.close();
  }
}
