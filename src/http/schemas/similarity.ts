import { z } from 'zod';
import { COMPARISONS } from '../../model/embedder.js';
import { matchBody, matchQuery, Word, WordSource } from './common.js';
import { PoolingField } from './embeddings.js';

const Similarity = z
  .number()
  .min(-1)
  .max(1)
  .meta({ examples: [0.71] });

const textFields = {
  as: z
    .enum(COMPARISONS)
    .optional()
    .describe('By default a pair is texts if either side has several words and is not itself in the vocabulary'),
  pooling: PoolingField.optional(),
};

export const SimilarityQuery = z.strictObject({
  a: Word,
  b: Word.meta({ examples: ['queen'] }),
  ...matchQuery,
  ...textFields,
});

export const SimilarityReply = z.object({
  model: z.string(),
  similarity: Similarity,
  sources: z
    .array(WordSource)
    .optional()
    .describe('Where the vectors of `a` and `b` came from, if they are compared as words'),
});

export const SimilaritiesBody = z
  .strictObject({ pairs: z.array(z.array(z.string()).length(2)), ...matchBody, ...textFields })
  .meta({ examples: [{ pairs: [['king', 'queen']] }] });

export const SimilaritiesReply = z.object({
  model: z.string(),
  similarities: z.array(Similarity.nullable()).describe('Null where either side has no vector'),
});
