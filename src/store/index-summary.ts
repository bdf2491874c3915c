import { z } from 'zod';

/** What the manifest records of the neighbour index: its shape, and the calibration of approximate search. */
export const IndexSummary = z.object({
  version: z.int(),
  clusters: z.int().min(0),
  blocks: z.int().min(0),
  exactWork: z.number(),
  recalls: z.array(z.number()),
  costs: z.array(z.number()),
});
export type IndexSummary = z.infer<typeof IndexSummary>;
