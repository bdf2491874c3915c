import { z } from 'zod';
import { matchBody, matchQuery, Word } from './common.js';

const Similarity = z
  .number()
  .min(-1)
  .max(1)
  .meta({ examples: [0.71] });

export const SimilarityQuery = z.strictObject({ a: Word, b: Word.meta({ examples: ['queen'] }), ...matchQuery });

export const SimilarityReply = z.object({ model: z.string(), similarity: Similarity });

export const SimilaritiesBody = z
  .strictObject({ pairs: z.array(z.array(z.string()).length(2)), ...matchBody })
  .meta({ examples: [{ pairs: [['king', 'queen']] }] });

export const SimilaritiesReply = z.object({
  model: z.string(),
  similarities: z.array(Similarity.nullable()).describe('Null where either side has no vector'),
});
