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
