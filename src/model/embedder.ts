export const POOLINGS = ['default', 'fasttext'] as const;
export type Pooling = (typeof POOLINGS)[number];

/** What the two sides of a similarity can be taken as. */
export const COMPARISONS = ['words', 'texts'] as const;

export interface EmbedOptions {
  /** `default` gives unit vectors made for comparing; `fasttext` gives fastText's own sentence vector, unscaled. */
  readonly pooling?: Pooling;
  readonly signal?: AbortSignal;
}

export interface Embeddings {
  /** One row a text, in order. */
  readonly vectors: Float32Array;
  /** How many tokens each text has. */
  readonly tokens: Uint32Array;
  /** The indexes of the texts with nothing usable, ascending. Their rows are zeros. */
  readonly empty: number[];
}

/** Turns texts into vectors, each of which depends on its own text and the model alone. */
export interface Embedder {
  readonly dimensions: number;
  /** Vectors may be compared only if their embedders agree on this. */
  readonly fingerprint: string;
  readonly language: string | undefined;
  embed(texts: readonly string[], options?: EmbedOptions): Promise<Embeddings>;
  /** The same without giving way to other work, for one short text. Only some embedders can. */
  embedNow?(text: string, pooling?: Pooling): Embeddings;
}

/** One text's vector, as a view of the matrix. */
export function embeddingAt({ vectors, tokens }: Embeddings, index: number): Float32Array {
  const dimensions = vectors.length / tokens.length;
  return vectors.subarray(index * dimensions, (index + 1) * dimensions);
}
