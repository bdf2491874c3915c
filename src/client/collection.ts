import { quote, WordwellError } from '../errors.js';
import { type Call, type CallOptions, type ClientOptions, pathPart, send, withModel } from './transport.js';
import type * as Api from './types.js';

/** One collection of documents on a server. */
export class CollectionClient {
  readonly #options: ClientOptions;
  readonly #path: string;

  constructor(
    readonly name: string,
    options: ClientOptions,
  ) {
    this.#options = options;
    this.#path = `/v1/collections/${pathPart(name)}`;
  }

  /** Succeeds too if it exists already, with the same model. With another, it throws `model_changed`. */
  create(request: Api.CollectionRequest = {}, options?: CallOptions): Promise<Api.CollectionReply> {
    return this.#send('PUT', '', { ...options, body: { ...withModel(request, this.#options), keepModel: true } });
  }

  /** Switches to the model or language that the request names, which embeds the documents again. */
  update(request: Api.CollectionRequest, options?: CallOptions): Promise<Api.CollectionReply> {
    return this.#send('PUT', '', { ...options, body: request });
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

  async search(request: Api.SearchRequest, options?: CallOptions): Promise<Api.SearchReply> {
    if (request.filter) JSON.stringify(request.filter, refuseDropped);
    return this.#send('POST', '/search', { ...options, body: request });
  }

  #send<Reply>(method: string, path: string, call: Call): Promise<Reply> {
    return send(this.#options, method, this.#path + path, call);
  }
}

/** JSON leaves these values out, and a filter without its condition would match everyone's documents. */
function refuseDropped(key: string, value: unknown): unknown {
  if (!['undefined', 'function', 'symbol'].includes(typeof value)) return value;
  throw new WordwellError('invalid_request', `filter: the value of ${quote(key)} is ${typeof value}. Give it one.`);
}
