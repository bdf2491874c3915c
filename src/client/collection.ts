import { type Call, type CallOptions, type ClientOptions, send, withModel } from './transport.js';
import type * as Api from './types.js';

/** One collection of documents on a server. */
export class CollectionClient {
  readonly #options: ClientOptions;

  constructor(
    readonly name: string,
    options: ClientOptions,
  ) {
    this.#options = options;
  }

  /** Succeeds too if it exists already, with the same model. */
  create(request: Api.CollectionRequest = {}, options?: CallOptions): Promise<Api.CollectionReply> {
    return this.#send('PUT', '', { ...options, body: withModel(request, this.#options) });
  }

  describe(options?: CallOptions): Promise<Api.CollectionReply> {
    return this.#send('GET', '', { ...options });
  }

  /** Deletes the collection with all its documents. */
  drop(options?: CallOptions): Promise<Api.CollectionDeletedReply> {
    return this.#send('DELETE', '', { ...options });
  }

  upsert(documents: Api.NewDocument[], options?: CallOptions): Promise<Api.UpsertReply> {
    return this.#send('POST', '/documents', { ...options, body: { documents } });
  }

  get(id: string, options?: CallOptions): Promise<Api.DocumentReply> {
    return this.#send('GET', '/documents', { ...options, query: { id } });
  }

  delete(id: string | string[], options?: CallOptions): Promise<Api.DocumentsDeletedReply> {
    return this.#send('DELETE', '/documents', { ...options, query: { id } });
  }

  search(request: Api.SearchRequest, options?: CallOptions): Promise<Api.SearchReply> {
    return this.#send('POST', '/search', { ...options, body: request });
  }

  #send<Reply>(method: string, path: string, call: Call): Promise<Reply> {
    return send(this.#options, method, `/v1/collections/${encodeURIComponent(this.name)}${path}`, call);
  }
}
