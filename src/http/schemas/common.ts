import { z } from 'zod';
import { ERROR_TITLES, type ErrorCode } from '../../errors.js';

export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.enum(Object.keys(ERROR_TITLES) as ErrorCode[]).describe('Stable; switch on this'),
    detail: z.string().describe('What was wrong and what to do'),
  })
  .meta({ id: 'Problem' });
export type Problem = z.infer<typeof Problem>;

const problemReply = (description: string) => ({
  description,
  content: { 'application/problem+json': { schema: Problem } },
});

/** Spread into a route's `response`. */
export const PROBLEMS = {
  '4xx': problemReply('The request cannot be answered as it is'),
  '5xx': problemReply('The server is busy, not ready or at fault'),
};

export const ModelName = z
  .string()
  .describe('A name or alias, or `name@fingerprint` to insist on one version. Needed only if several could answer.');

export const Word = z.string().meta({ examples: ['king'] });

export const WordSource = z.enum(['vocabulary', 'subwords']);

/** A flag in a query. `z.stringbool` would be documented as any string. */
export const QueryFlag = z.enum(['true', 'false', '1', '0', 'True', 'False']).transform((text) => /^[t1]/i.test(text));

const VERBATIM = 'Use the bytes as given, with no Unicode normalization or change of case';
const IGNORE_CASE = 'Try lower and title case before composing a word from n-grams';

/** The fields that every word route takes, in a query. */
export const matchQuery = {
  model: ModelName.optional(),
  verbatim: QueryFlag.optional().describe(VERBATIM),
  ignoreCase: QueryFlag.optional().describe(IGNORE_CASE),
};

/** The same in a body. */
export const matchBody = {
  model: ModelName.optional(),
  verbatim: z.boolean().optional().describe(VERBATIM),
  ignoreCase: z.boolean().optional().describe(IGNORE_CASE),
};
