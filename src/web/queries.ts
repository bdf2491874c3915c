import type { z } from 'zod';
import type { EmbeddingsReply } from '../http/schemas/embeddings.js';
import type { NeighborsReply } from '../http/schemas/neighbors.js';
import type { VectorsReply } from '../http/schemas/words.js';
import type { Call } from './call.js';
import { unit } from './geometry/vectors.js';
import type { Scene } from './view.js';

export type Neighbor = z.output<typeof NeighborsReply>['neighbors'][number];

export async function findNeighbors({ ask, model }: Scene, query: Call['query']): Promise<Neighbor[]> {
  const call = { path: 'v1/neighbors', query: { ...query, model: query?.model ?? model } };
  return (await ask<z.output<typeof NeighborsReply>>(call)).neighbors;
}

export interface WordVector {
  readonly source: z.output<typeof VectorsReply>['results'][number]['source'];
  readonly matched?: string;
  /** Of unit length, or null if the word has none. */
  readonly vector: number[] | null;
}

export async function wordVectors({ ask, model }: Scene, words: readonly string[]): Promise<WordVector[]> {
  const { results } = await ask<z.output<typeof VectorsReply>>({ path: 'v1/vectors', body: { words, model } });
  return results.map((result) => ({ ...result, vector: Array.isArray(result.vector) ? unit(result.vector) : null }));
}

/** Unit vectors, with null for a text that has nothing usable. */
export async function textVectors({ ask, model }: Scene, input: readonly string[]): Promise<(number[] | null)[]> {
  const { data } = await ask<z.output<typeof EmbeddingsReply>>({ path: 'v1/embeddings', body: { input, model } });
  return data.map(({ embedding, empty }) => (empty ? null : unit(embedding as number[])));
}
