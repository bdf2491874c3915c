import { z } from 'zod';
import { ENCODINGS } from '../formats/codecs/row-codec.js';
import { MAX_DIMENSIONS } from '../formats/model-rows.js';
import { Fidelity } from './fidelity.js';
import { IndexSummary } from './index-summary.js';
import { FileChecks } from './stored-files.js';
import { TextStatistics } from './text-statistics.js';

export const FORMAT_VERSION = 1;

export const FILES = {
  words: 'words.lmdb',
  bucketTable: 'buckets.lmdb',
  bucketArray: 'buckets.bin',
  keptBuckets: 'kept-buckets.bin',
  vocabulary: 'vocabulary.bin',
  codec: 'codec.bin',
  output: 'output.bin',
} as const;

const Count = z.int().min(0);

export const Manifest = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  kind: z.literal('words'),
  /** Depends on content and import settings alone, so replicas agree on it. */
  fingerprint: z.string(),
  created: z.iso.datetime(),
  /** The name of the file it was imported from. */
  source: z.string().optional(),
  /** That file's checksum, if it was pulled. */
  sourceSha256: z.string().optional(),
  dimensions: z.int().min(1).max(MAX_DIMENSIONS),
  words: Count,
  encoding: z.enum(ENCODINGS),
  /** The sum of all words' counts in the full model: a count divided by this is the word's frequency. */
  tokens: z.number().positive(),
  subwords: z
    .object({
      minn: Count,
      maxn: Count,
      bucket: Count,
      sparse: z.boolean().optional(),
      splitsEndOfSentence: z.boolean().optional(),
      rows: Count,
    })
    .optional(),
  supervised: z
    .object({
      loss: z.enum(['hs', 'ns', 'softmax', 'ova']),
      wordNgrams: z.int(),
      labels: z.array(z.string()),
      labelCounts: z.array(z.number()),
    })
    .optional(),
  facts: z.object({
    format: z.string(),
    tokens: z.number().optional(),
    language: z.string().optional(),
    lowercase: z.boolean().optional(),
    countsEstimated: z.boolean().optional(),
    settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
    notes: z.array(z.string()).optional(),
  }),
  text: TextStatistics,
  /** One that this release cannot read is made again on first use. */
  index: IndexSummary.optional().catch(undefined),
  fidelity: Fidelity.optional(),
  files: FileChecks,
});
export type Manifest = z.infer<typeof Manifest>;
