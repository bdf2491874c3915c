import { z } from 'zod';
import { INDEX_VERSION } from '../neighbors/layout.js';

const Curve = z.object({ recalls: z.array(z.number()), costs: z.array(z.number()) });

/** What the manifest records of the neighbour index: its shape, and the calibration of approximate search. */
export const IndexSummary = z.object({
  version: z.literal(INDEX_VERSION),
  clusters: z.int().min(0),
  blocks: z.int().min(0),
  listed: z.boolean(),
  exactWork: z.number(),
  curves: z.object({ words: Curve, vectors: Curve, clusters: Curve }).partial(),
});
export type IndexSummary = z.infer<typeof IndexSummary>;
