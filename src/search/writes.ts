// Every change that can be made to collections. Each runs in one transaction, and checks its conditions there.
import { quote, WordwellError } from '../errors.js';
import { INDEX_VERSION } from '../neighbors/layout.js';
import { parseRecord } from './database.js';
import type { Edit } from './edit.js';
import type { NumberedDocument } from './segment.js';
import { type CollectionState, isTiedTo, type ModelRecord, requireTiedTo } from './state.js';
import type { Upserted } from './types.js';

const HOW_TO_SWITCH = 'To switch, run wordwell collection reembed, or PUT the collection without keepModel.';

interface Named {
  readonly name: string;
}

interface Put extends Named {
  readonly model: ModelRecord;
  /** The language to change to, if any, and the one that a new collection gets otherwise. */
  readonly language?: string;
  readonly modelLanguage?: string;
  readonly keepModel?: boolean;
}

export interface Batch extends Named {
  readonly records: readonly string[];
  readonly vectors: Float32Array;
  /** Of the model that made the vectors. */
  readonly fingerprint: string;
  /** When embedding again: the number that each document had. One that was replaced or deleted since is left out. */
  readonly numbers?: readonly number[];
}

function retie(state: CollectionState, model: ModelRecord, language = state.language): void {
  if (!isTiedTo(state, model) || language !== state.language) state.edition++;
  if (language !== state.language) state.termsEdition = state.edition;
  const path = model.path ?? (model.name === state.model.name ? state.model.path : undefined);
  Object.assign(state, { model: { ...model, path }, language, codes: INDEX_VERSION });
}

/** The collection's own model, at the place where it has now been found. */
function keptModel({ name, model }: CollectionState, found: ModelRecord): ModelRecord {
  if (found.fingerprint === model.fingerprint) return { ...model, path: found.path };
  const problem = `${quote(name)} uses ${model.name}@${model.fingerprint}, not ${found.name}@${found.fingerprint}`;
  throw new WordwellError('model_changed', `${problem}. ${HOW_TO_SWITCH}`);
}

/** Returns whether the collection is new. */
function put(edit: Edit, { name, model, language, modelLanguage, keepModel }: Put): boolean {
  const state = edit.reader.findState(name);
  if (state && keepModel && language !== undefined && language !== state.language) {
    const problem = `${quote(name)} has ${state.language ? `the language ${state.language}` : 'no language'}, not ${language}`;
    throw new WordwellError('model_changed', `${problem}. ${HOW_TO_SWITCH}`);
  }
  if (state) retie(state, keepModel ? keptModel(state, model) : model, language);
  const empty = { codes: INDEX_VERSION, edition: 0, termsEdition: 0, segments: [] };
  edit.save(state ?? { id: edit.takeNumber(), name, model, language: language ?? modelLanguage ?? null, ...empty });
  return state === undefined;
}

/** Whether a collection should move to this model by itself: it has the same name, and was loaded later. */
export function supersedes(model: ModelRecord, state: CollectionState): boolean {
  if (model.name !== state.model.name || isTiedTo(state, model)) return false;
  // A time in the future means that the clock has been set back.
  return model.since > state.model.since || state.model.since > Date.now();
}

function follow(edit: Edit, { name, model }: Named & { model: ModelRecord }): void {
  const state = edit.reader.state(name);
  if (!supersedes(model, state)) return;
  retie(state, model);
  edit.save(state);
}

function upsert(edit: Edit, { name, records, vectors, fingerprint, numbers }: Batch): Upserted {
  const state = edit.reader.state(name);
  requireTiedTo(state, { fingerprint });
  const { dimensions } = state.model;
  const stored: NumberedDocument[] = [];
  let replaced = 0;
  for (const [at, record] of records.entries()) {
    const document = parseRecord(record);
    if (numbers && edit.reader.numberOf(state, document.id) !== numbers[at]) continue;
    if (edit.remove(state, document.id)) replaced++;
    const number = edit.store(state, document.id, record, vectors.subarray(at * dimensions, (at + 1) * dimensions));
    stored.push({ number, document, characters: record.length });
  }
  edit.index(state, stored);
  edit.save(state);
  return { added: stored.length - replaced, replaced };
}

/** Returns how many of the ids were there. */
function remove(edit: Edit, { name, ids }: Named & { ids: readonly string[] }): number {
  const state = edit.reader.state(name);
  const removed = ids.filter((id) => edit.remove(state, id)).length;
  if (removed > 0) edit.save(state);
  return removed;
}

function drop(edit: Edit, { name }: Named): void {
  edit.drop(edit.reader.state(name));
}

export const WRITES = { put, follow, upsert, remove, drop };
export type Writes = typeof WRITES;
