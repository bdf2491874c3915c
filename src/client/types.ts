// Taken from the routes' own schemas. The imports are of types alone, so the client loads no zod.
import type { z } from 'zod';
import type * as classify from '../http/schemas/classify.js';
import type * as collections from '../http/schemas/collections.js';
import type * as embeddings from '../http/schemas/embeddings.js';
import type * as models from '../http/schemas/models.js';
import type * as neighbors from '../http/schemas/neighbors.js';
import type * as similarity from '../http/schemas/similarity.js';
import type * as words from '../http/schemas/words.js';

type With<Base, Changes> = Omit<Base, keyof Changes> & Changes;

export type WordRequest = z.output<typeof words.WordQuery>;
export type VectorReply = With<z.output<typeof words.VectorReply>, { vector: Float32Array }>;
export type SubwordsReply = z.output<typeof words.SubwordsReply>;

export type VectorsRequest = Omit<z.input<typeof words.VectorsBody>, 'encoding' | 'missing'>;
export type EncodedVectorsReply = z.output<typeof words.VectorsReply>;
export type VectorResult = With<EncodedVectorsReply['results'][number], { vector: Float32Array | null }>;
export type VectorsReply = With<EncodedVectorsReply, { results: VectorResult[] }>;

export type SimilarityRequest = z.output<typeof similarity.SimilarityQuery>;
export type SimilarityReply = z.output<typeof similarity.SimilarityReply>;
export type SimilaritiesRequest = z.input<typeof similarity.SimilaritiesBody>;
export type SimilaritiesReply = z.output<typeof similarity.SimilaritiesReply>;

type NeighborsBody = z.input<typeof neighbors.NeighborsBody>;
export type NeighborsRequest = With<Omit<NeighborsBody, 'queries'>, { vector?: ArrayLike<number> }>;
export type NeighborsReply = z.output<typeof neighbors.NeighborsReply>;
export type NeighborsSubject = Pick<NeighborsRequest, 'word' | 'vector' | 'positive' | 'negative'>;
export type NeighborsBatchRequest = Omit<NeighborsRequest, keyof NeighborsSubject> & { queries: NeighborsSubject[] };
export type NeighborsBatchReply = z.output<typeof neighbors.NeighborsBatchReply>;

export interface EmbedRequest extends Pick<z.input<typeof embeddings.EmbeddingsBody>, 'pooling'> {
  readonly texts: string[];
  readonly model?: string;
}
export type EncodedEmbedReply = z.output<typeof embeddings.EmbeddingsReply>;
export type EmbedReply = Pick<EncodedEmbedReply, 'model' | 'usage'> & { vectors: (Float32Array | null)[] };

export type ClassifyRequest = z.input<typeof classify.ClassifyBody>;
export type ClassifyReply = z.output<typeof classify.ClassifyReply>;

export type CollectionRequest = Omit<NonNullable<z.input<typeof collections.CollectionBody>>, 'keepModel'>;
export type CollectionReply = z.output<typeof collections.CollectionReply>;
export type CollectionsReply = z.output<typeof collections.CollectionsReply>;
export type CollectionDeletedReply = z.output<typeof collections.CollectionDeletedReply>;
export type NewDocument = z.input<typeof collections.DocumentsBody>['documents'][number];
export type UpsertReply = z.output<typeof collections.UpsertReply>;
export type DocumentReply = z.output<typeof collections.DocumentReply>;
export type DocumentsDeletedReply = z.output<typeof collections.DocumentsDeletedReply>;
export type SearchRequest = z.input<typeof collections.SearchBody>;
export type SearchReply = z.output<typeof collections.SearchReply>;

export type ModelReply = z.output<typeof models.ModelReply>;
export type ModelsReply = z.output<typeof models.ModelsReply>;
