import type { FastifyReply } from 'fastify';
import type { Catalog } from '../catalog/catalog.js';
import { WordwellError } from '../errors.js';
import type { Embeddings, Pooling } from '../model/embedder.js';
import type { Context } from './context.js';
import { checkLimit } from './limits.js';
import { skipsQueue } from './queue.js';

/** How many of a reply's vectors are zeros because their texts had nothing usable. Left out if none. */
export const EMPTY_HEADER = 'wordwell-empty-texts';

export interface TextsRequest {
  readonly texts: readonly string[];
  /** What the route calls the texts, for messages. */
  readonly field: string;
  readonly model?: string | null;
  readonly dimensions?: number | null;
  readonly pooling?: Pooling | null;
}

/** What the OpenAI, TEI and Weaviate routes all do. */
export async function embedTexts(
  { pick, queue, settings }: Context,
  reply: FastifyReply,
  { texts, field, model, dimensions, pooling }: TextsRequest,
): Promise<Embeddings & { model: string }> {
  if (texts.length === 0) throw new WordwellError('invalid_request', `${field}: the list is empty. Give a text.`);
  checkLimit(settings, 'maxTexts', texts.length, field);
  const { name, embedder } = pick(reply, 'embedder', model ?? undefined);
  if ((dimensions ?? embedder.dimensions) !== embedder.dimensions) {
    const sizes = `${name} has ${embedder.dimensions} and was not trained to be cut to ${dimensions}`;
    throw new WordwellError('invalid_request', `dimensions: ${sizes}. Leave it out.`);
  }
  queue.expectValues(reply, texts.length * embedder.dimensions, field);
  const embeddings =
    embedder.embedNow && skipsQueue(texts)
      ? embedder.embedNow(texts[0], pooling ?? undefined)
      : await queue.run(reply, (signal) => embedder.embed(texts, { pooling: pooling ?? undefined, signal }));
  if (embeddings.empty.length > 0) reply.header(EMPTY_HEADER, embeddings.empty.length);
  return { ...embeddings, model: name };
}

export function requireReady(catalog: Catalog): void {
  if (!catalog.ready) throw new WordwellError('not_ready', 'No model is ready yet; see /readyz.');
}
