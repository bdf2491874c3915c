import { z } from 'zod';

/** What the manifest records of the neighbour index. */
export const IndexSummary = z.looseObject({});
export type IndexSummary = z.infer<typeof IndexSummary>;
