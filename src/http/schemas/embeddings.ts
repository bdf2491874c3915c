import { z } from 'zod';
import { POOLINGS } from '../../model/embedder.js';
import { ModelName } from './common.js';

// These requests come from other services' clients, so unknown fields are ignored and null means absent.

export const PoolingField = z
  .enum(POOLINGS)
  .describe("`fasttext` gives fastText's own sentence vector, unscaled, in place of the default unit vector");

const Dimensions = z.int().describe("Only the model's own number is accepted");
const Vector = z.array(z.number());
const Empty = z.literal(true).optional().describe('The text had nothing usable, so the vector is all zeros');
const TokenIds = z.array(z.int()).describe('cl100k token ids, which are decoded to text');

export const EmbeddingsBody = z
  .object({
    model: ModelName.nullish(),
    input: z.union([z.string(), z.array(z.string()), TokenIds, z.array(TokenIds)], {
      error: 'give a text, a list of texts, token ids, or lists of token ids',
    }),
    encoding_format: z.enum(['float', 'base64']).nullish().describe('`base64` gives little-endian float32 bytes'),
    dimensions: Dimensions.nullish(),
    pooling: PoolingField.nullish(),
  })
  .meta({ examples: [{ input: ['The king drinks coffee.'] }] });

export const EmbeddingsReply = z.object({
  object: z.literal('list'),
  data: z.array(
    z.object({
      object: z.literal('embedding'),
      index: z.int(),
      embedding: z.union([Vector, z.base64()]),
      empty: Empty,
    }),
  ),
  model: z.string(),
  usage: z.object({ prompt_tokens: z.int(), total_tokens: z.int() }),
});

export const OpenAiError = z
  .object({
    error: z.object({ message: z.string(), type: z.string(), param: z.string().nullable(), code: z.string() }),
  })
  .describe("An error in OpenAI's shape");

/** For clients that name no model, so that a base URL can. Other fields, such as `api-version`, are ignored. */
export const ModelQuery = z.object({ model: ModelName.optional() });

export const TeiBody = z
  .object({
    inputs: z.union([z.string(), z.array(z.string())], { error: 'give a text or a list of texts' }),
    normalize: z.boolean().nullish().describe('Ignored: vectors always have unit length'),
    truncate: z.boolean().nullish().describe('Ignored'),
    dimensions: Dimensions.nullish(),
  })
  .meta({ examples: [{ inputs: ['The king drinks coffee.'] }] });

export const TeiReply = z.array(Vector);

export const TeiInfo = z.object({
  model_id: z.string(),
  model_sha: z.string().describe("The model's fingerprint"),
  model_dtype: z.literal('float32'),
  model_type: z.object({ embedding: z.object({ pooling: z.literal('mean') }) }),
  max_input_length: z.int(),
  max_client_batch_size: z.int(),
  max_batch_tokens: z.int(),
  max_concurrent_requests: z.int(),
  auto_truncate: z.boolean(),
  tokenization_workers: z.int(),
  version: z.string(),
});

export const TeiError = z.object({ error: z.string(), error_type: z.string() }).describe("An error in TEI's shape");

export const WeaviateBody = z.object({ text: z.string() }).meta({ examples: [{ text: 'The king drinks coffee.' }] });

export const WeaviateReply = z.object({ text: z.string(), vector: Vector, dim: z.int(), dims: z.int(), empty: Empty });

export const WeaviateMeta = z.object({
  model: z.object({ name: z.string(), fingerprint: z.string(), dimensions: z.int() }),
  version: z.string(),
});

export const WeaviateError = z.object({ error: z.string() }).describe("An error in Weaviate's shape");

export const NoContent = z.null().describe('All is well');
