import { z } from 'zod';
import { matchBody, matchQuery, Word, WordSource } from './common.js';

const K = 'How many neighbours; 10 by default';
const MOST_FREQUENT = 'Search only this many of the most frequent words';
const MIN_SIMILARITY = 'Leave out words less similar than this';
const RECALL = 'The share of the true neighbours that an approximate search should find on average; 0.95 by default';
const POSITIVE = 'Words to be near; with `negative`, an analogy';
const NEGATIVE = 'Words to be far from';
const AMONG = 'Search only these words, known or composed from n-grams';

const choices = {
  method: z.enum(['add', 'multiply']).optional().describe('How an analogy is scored: 3CosAdd (default) or 3CosMul'),
  search: z.enum(['exact', 'approximate']).optional().describe('`approximate` trades recall for speed'),
};

/** A parameter that may be repeated. */
const QueryWords = z.union([Word.transform((word) => [word]), z.array(Word)]);

/** `z.coerce` alone would take an empty parameter for 0. */
const queryNumber = <Target extends z.ZodType<number, number>>(target: Target) =>
  z.preprocess((text) => (typeof text === 'string' && text.trim() !== '' ? Number(text) : text), target).optional();

const Count = z.int().min(1);
const Recall = z.number().gt(0).max(1);

export const NeighborsQuery = z.strictObject({
  word: Word.optional(),
  positive: QueryWords.optional().describe(POSITIVE),
  negative: QueryWords.optional().describe(NEGATIVE),
  k: queryNumber(Count).describe(K),
  ...choices,
  recall: queryNumber(Recall).describe(RECALL),
  mostFrequent: queryNumber(Count).describe(MOST_FREQUENT),
  among: QueryWords.optional().describe(AMONG),
  minSimilarity: queryNumber(z.number()).describe(MIN_SIMILARITY),
  ...matchQuery,
});

const subject = {
  word: Word.optional(),
  vector: z.array(z.number()).optional(),
  positive: z.array(Word).optional().describe(POSITIVE),
  negative: z.array(Word).optional().describe(NEGATIVE),
};

export const NeighborsBody = z
  .strictObject({
    ...subject,
    queries: z.array(z.strictObject(subject)).optional().describe('A batch; the other fields apply to every query'),
    k: Count.optional().describe(K),
    ...choices,
    recall: Recall.optional().describe(RECALL),
    mostFrequent: Count.optional().describe(MOST_FREQUENT),
    among: z.array(Word).optional().describe(AMONG),
    minSimilarity: z.number().optional().describe(MIN_SIMILARITY),
    ...matchBody,
  })
  .meta({
    examples: [
      { positive: ['son', 'mother'], negative: ['father'], k: 3 },
      { queries: [{ word: 'coffee' }, { word: 'king' }], search: 'approximate' },
    ],
  });

const Neighbors = z.array(
  z.object({
    word: z.string().meta({ examples: ['queen'] }),
    similarity: z.number().describe("The cosine, or 3CosMul's score"),
  }),
);

export const NeighborsReply = z.object({
  model: z.string(),
  source: WordSource.optional().describe('Where the vector of `word` came from'),
  neighbors: Neighbors,
});

export const NeighborsBatchReply = z.object({
  model: z.string(),
  results: z.array(z.object({ neighbors: Neighbors.nullable().describe('Null if a word of the query has no vector') })),
});
