import { z } from 'zod';
import { ModelName } from './common.js';

export const ClassifyBody = z
  .strictObject({
    texts: z.array(z.string()),
    k: z
      .int()
      .min(-1)
      .refine((k) => k !== 0, 'Give at least 1, or -1 for all labels')
      .optional()
      .describe('The most labels to give for a text: 1 by default, -1 for all'),
    threshold: z.number().min(0).max(1).optional().describe('Leave out labels less probable than this'),
    model: ModelName.optional(),
  })
  .meta({ examples: [{ texts: ['Operating profit rose to EUR 13.1 mn.'], k: 2 }] });

export const ScoredLabel = z.object({
  label: z.string().meta({ examples: ['positive'] }),
  probability: z
    .number()
    .min(0)
    .max(1)
    .meta({ examples: [0.93] }),
});

export const ClassifyReply = z.object({
  model: z.string(),
  results: z.array(
    z.object({
      labels: z.array(ScoredLabel).describe('The answer first. Empty if the text has nothing to judge by'),
      uncertain: z
        .literal(true)
        .optional()
        .describe('A calibrated classifier was not confident enough, so its neutral label comes first'),
    }),
  ),
});
