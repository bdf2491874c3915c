export const SEARCH_MODES = ['hybrid', 'vector', 'keyword'] as const;
export type SearchMode = (typeof SEARCH_MODES)[number];

/** Any JSON object. Filters see its strings, numbers and booleans, and lists of them. */
export type Metadata = Record<string, unknown>;

export interface StoredDocument {
  readonly id: string;
  readonly text: string;
  readonly metadata: Metadata;
}

export interface NewDocument {
  readonly id: string;
  readonly text: string;
  readonly metadata?: Metadata | null;
}

export interface SearchResult extends StoredDocument {
  readonly score: number;
}

export type Scalar = string | number | boolean;

export interface Operators {
  readonly $eq?: Scalar;
  readonly $ne?: Scalar;
  readonly $in?: readonly Scalar[];
  readonly $nin?: readonly Scalar[];
  readonly $gt?: number | string;
  readonly $gte?: number | string;
  readonly $lt?: number | string;
  readonly $lte?: number | string;
  readonly $exists?: boolean;
}

/** Conditions by metadata key, all of which must hold. `$and` and `$or` take a list of filters. */
export interface Filter {
  readonly [key: string]: Scalar | Operators | readonly Filter[] | undefined;
}

export interface SearchOptions {
  /** How many documents to return; 10 by default. */
  readonly k?: number;
  readonly filter?: Filter | null;
  /** Refuse a filter on any key that no document has, and not only on one that is in the wrong case. */
  readonly strictKeys?: boolean;
  readonly mode?: SearchMode;
  readonly signal?: AbortSignal;
}

export interface Upserted {
  readonly added: number;
  readonly replaced: number;
}

export interface CollectionInfo {
  readonly name: string;
  readonly model: string;
  /** The version of the model that the vectors come from. */
  readonly fingerprint: string;
  readonly dimensions: number;
  readonly language: string | null;
  readonly documents: number;
  /** Documents still to be embedded again after a change of model. */
  readonly pending: number;
}
