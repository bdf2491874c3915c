import { z } from 'zod';

const Cosines = z.object({ mean: z.number(), worst: z.number() });

/** How near a shrunk model's answers come to its parent's, on one set of words and texts. */
export const Agreement = z.object({
  words: z.int(),
  coverage: z.number().describe('Of the words that have a vector in the parent, the share that still have one'),
  identical: z.number().describe('The share whose vector has the same bits'),
  wordCosine: Cosines,
  neighborOverlap: z.number().optional().describe("The share of the parent's ten nearest that are found again"),
  texts: z.int(),
  sentenceCosine: Cosines.optional(),
  fasttextSentenceCosine: Cosines.optional(),
});
export type Agreement = z.infer<typeof Agreement>;

/** The report that a shrunk store carries. */
export const Fidelity = z.object({
  parent: z.object({ name: z.string(), fingerprint: z.string(), bytes: z.int(), words: z.int() }),
  sizeRatio: z.number(),
  lossless: z.boolean().describe("Whether every word and text of the corpus gets the parent's answers"),
  rows: z.record(z.string(), z.int()).describe('How many word and n-gram rows have each encoding'),
  corpus: Agreement.optional(),
  unseen: Agreement.optional().describe('Texts of the corpus, on a trial model made without them'),
  general: Agreement.describe("The parent's words, drawn by frequency, and texts strung together from those"),
  vocabulary: Agreement.describe("The parent's words, rare and frequent alike"),
  misspelt: Agreement.optional().describe('Frequent words with a letter left out, which the parent composes'),
});
export type Fidelity = z.infer<typeof Fidelity>;
