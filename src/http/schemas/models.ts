import { z } from 'zod';
import { ModelInfo } from '../../store/describe.js';
import { ModelName, Problem } from './common.js';

export const ModelParams = z.object({ name: ModelName.meta({ examples: ['starter'] }) });

export const ModelReply = ModelInfo.extend({
  id: z.string(),
  object: z.literal('model'),
  created: z.int().describe('Unix time'),
  owned_by: z.string(),
  aliases: z.array(z.string()),
  abilities: z.array(z.string()).describe('Which of `words`, `embedder` and `classifier` it can serve as'),
});

export const ModelsReply = z.object({ object: z.literal('list'), data: z.array(ModelReply) });

export const HealthReply = z.object({ status: z.literal('alive') });

export const ReadyReply = z.object({
  status: z.enum(['ready', 'loading', 'empty']),
  importing: z.object({ model: z.string(), stage: z.string(), done: z.number(), total: z.number() }).optional(),
  problems: z
    .array(z.object({ model: z.string(), code: Problem.shape.code, title: z.string() }))
    .optional()
    .describe(
      'Why the newest version of a model is not served, or cannot answer; the log has more. Left out if an API key is set',
    ),
});
