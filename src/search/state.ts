import { quote, WordwellError } from '../errors.js';
import type { Embedder } from '../model/embedder.js';
import { INDEX_VERSION } from '../neighbors/layout.js';
import type { CollectionInfo } from './types.js';

/** The index of some documents that arrived one after another. Once written, its rows can only be marked deleted. */
export interface Segment {
  readonly id: number;
  /** The number of its first document. */
  readonly first: number;
  readonly rows: number;
  readonly characters: number;
  readonly termPages: number;
  /** The edition of the collection that it was written in. */
  readonly edition: number;
  /** The rows that are not deleted, and the words in them. */
  live: number;
  words: number;
}

/** What a collection remembers of its model. */
export interface ModelRecord {
  readonly name: string;
  readonly fingerprint: string;
  readonly dimensions: number;
  /** Where the command line found it. */
  readonly path?: string;
  /** When it was chosen or loaded, so that a worker that is yet to reload does not switch back. */
  readonly since: number;
}

/** All that is known of a collection without reading its segments. */
export interface CollectionState {
  readonly id: number;
  readonly name: string;
  model: ModelRecord;
  language: string | null;
  /** The version of the neighbour index whose codes it uses. */
  codes: number;
  /** Rises with each change of model, language or codes. Segments of earlier editions wait to be embedded again. */
  edition: number;
  /** The edition in which the language last changed. */
  termsEdition: number;
  /** In the order of their documents, and so of their editions. */
  segments: Segment[];
}

export const countLive = (segments: readonly Segment[]): number => segments.reduce((sum, { live }) => sum + live, 0);

export function staleSegments({ segments, edition }: CollectionState): Segment[] {
  return segments.filter((segment) => segment.edition < edition);
}

export function describe(state: CollectionState): CollectionInfo {
  const { name, model, language, segments } = state;
  const { fingerprint, dimensions } = model;
  const counts = { documents: countLive(segments), pending: countLive(staleSegments(state)) };
  return { name, model: model.name, fingerprint, dimensions, language, ...counts };
}

/** Whether new vectors from this embedder may join the collection's. */
export function isTiedTo(state: CollectionState, { fingerprint }: Pick<Embedder, 'fingerprint'>): boolean {
  return state.model.fingerprint === fingerprint && state.codes === INDEX_VERSION;
}

export function requireTiedTo(state: CollectionState, embedder: Pick<Embedder, 'fingerprint'>): void {
  if (isTiedTo(state, embedder)) return;
  const { name, fingerprint } = state.model;
  const problem = `${quote(state.name)} uses ${name}@${fingerprint}, and the model here is ${embedder.fingerprint}`;
  throw new WordwellError('model_changed', `${problem}. Load that version, or switch the collection to this one.`);
}
