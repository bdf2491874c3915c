import { z } from 'zod';
import { matchBody, matchQuery, Word, WordSource } from './common.js';

const Vector = z.array(z.number()).meta({ examples: [[0.1875, -0.0421, 0.33]] });

const found = {
  word: Word,
  source: WordSource.describe('`subwords` if the word is unknown and was composed from n-grams'),
  matched: z.string().optional().describe('The form that was used, if it is not the word as given'),
};

const foundOrMissed = { ...found, source: z.enum(['vocabulary', 'subwords', 'none']) };

export const WordQuery = z.strictObject({ word: Word, ...matchQuery });

export const VectorReply = z.object({ model: z.string(), ...found, vector: Vector });

export const VectorsBody = z
  .strictObject({
    words: z.array(Word),
    ...matchBody,
    encoding: z.enum(['float', 'base64']).optional().describe('`base64` gives little-endian float32 bytes'),
    missing: z
      .enum(['error', 'zeros'])
      .optional()
      .describe('In a NumPy reply, a word with no vector is an error unless this is `zeros`'),
  })
  .meta({ examples: [{ words: ['king', 'unhappinesses'] }] });

export const VectorsReply = z.object({
  model: z.string(),
  dimensions: z.int(),
  results: z.array(
    z.object({
      ...foundOrMissed,
      vector: z.union([Vector, z.base64(), z.null()]).describe('Null if `source` is `none`'),
    }),
  ),
});

export const SubwordsReply = z.object({
  model: z.string(),
  ...foundOrMissed,
  subwords: z.array(
    z.object({
      ngram: z.string().meta({ examples: ['<kin'] }),
      bucket: z.int(),
      contribution: z.number().describe("Share of the vector. They sum to 1, less the share of a known word's own row"),
    }),
  ),
});
