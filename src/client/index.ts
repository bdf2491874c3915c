import { CollectionClient } from './collection.js';
import { type CallOptions, type ClientOptions, pathPart, send, withModel } from './transport.js';
import type * as Api from './types.js';

export type { CollectionClient } from './collection.js';
export { type CallOptions, type ClientOptions, ReplyError } from './transport.js';
export type * from './types.js';

/** Calls a wordwell server. It needs only `fetch`, so it runs in browsers too. */
export class WordwellClient {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions = {}) {
    this.#options = options;
  }

  /** Throws `unknown_word` if there is nothing to build the vector from. */
  async vector(request: Api.WordRequest, options?: CallOptions): Promise<Api.VectorReply> {
    const reply = await this.#query<Api.VectorReply>('/v1/vector', request, options);
    return { ...reply, vector: Float32Array.from(reply.vector) };
  }

  /** A result for each word, in order; a miss has a null vector. */
  async vectors(request: Api.VectorsRequest, options?: CallOptions): Promise<Api.VectorsReply> {
    const reply = await this.#post<Api.EncodedVectorsReply>('/v1/vectors', { ...request, encoding: 'base64' }, options);
    const results = reply.results.map(({ vector, ...found }) => ({
      ...found,
      vector: vector === null ? null : decodeVector(vector),
    }));
    return { ...reply, results };
  }

  subwords(request: Api.WordRequest, options?: CallOptions): Promise<Api.SubwordsReply> {
    return this.#query('/v1/subwords', request, options);
  }

  similarity(request: Api.SimilarityRequest, options?: CallOptions): Promise<Api.SimilarityReply> {
    return this.#query('/v1/similarity', request, options);
  }

  similarities(request: Api.SimilaritiesRequest, options?: CallOptions): Promise<Api.SimilaritiesReply> {
    return this.#post('/v1/similarity', request, options);
  }

  /** The words nearest to a word or a vector, or the answers to an analogy. */
  neighbors(request: Api.NeighborsRequest, options?: CallOptions): Promise<Api.NeighborsReply> {
    return this.#post('/v1/neighbors', withPlainVector(request), options);
  }

  /** Many searches in one pass over the index. */
  neighborsBatch(request: Api.NeighborsBatchRequest, options?: CallOptions): Promise<Api.NeighborsBatchReply> {
    return this.#post('/v1/neighbors', { ...request, queries: request.queries.map(withPlainVector) }, options);
  }

  /** A vector for each text, in order; null for a text with nothing usable in it. */
  async embed({ texts, ...request }: Api.EmbedRequest, options?: CallOptions): Promise<Api.EmbedReply> {
    const body = { ...request, input: texts, encoding_format: 'base64' };
    const { model, usage, data } = await this.#post<Api.EncodedEmbedReply>('/v1/embeddings', body, options);
    return { model, usage, vectors: data.map(({ embedding, empty }) => (empty ? null : decodeVector(embedding))) };
  }

  classify(request: Api.ClassifyRequest, options?: CallOptions): Promise<Api.ClassifyReply> {
    return this.#post('/v1/classify', request, options);
  }

  models(options?: CallOptions): Promise<Api.ModelsReply> {
    return send(this.#options, 'GET', '/v1/models', { ...options });
  }

  async model(name: string, options?: CallOptions): Promise<Api.ModelReply> {
    return send(this.#options, 'GET', `/v1/models/${pathPart(name)}`, { ...options });
  }

  collections(options?: CallOptions): Promise<Api.CollectionsReply> {
    return send(this.#options, 'GET', '/v1/collections', { ...options });
  }

  /** A handle on a collection, which need not exist yet. */
  collection(name: string): CollectionClient {
    return new CollectionClient(name, this.#options);
  }

  #query<Reply>(path: string, request: object, options?: CallOptions): Promise<Reply> {
    return send(this.#options, 'GET', path, { ...options, query: withModel(request, this.#options) });
  }

  #post<Reply>(path: string, request: object, options?: CallOptions): Promise<Reply> {
    return send(this.#options, 'POST', path, { ...options, body: withModel(request, this.#options) });
  }
}

/** JSON would write a Float32Array as an object. */
function withPlainVector(subject: Api.NeighborsSubject): object {
  return { ...subject, vector: subject.vector && Array.from(subject.vector) };
}

function decodeVector(base64: unknown): Float32Array {
  const text = atob(base64 as string);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Float32Array(bytes.buffer);
}
