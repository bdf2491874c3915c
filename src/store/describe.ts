import { z } from 'zod';
import { Manifest } from './manifest.js';
import { totalBytes } from './stored-files.js';

/** What `info` and `/v1/models` tell of a model of any kind. A kind may add fields of its own. */
export const ModelInfo = z.looseObject({
  kind: z.string(),
  fingerprint: z.string(),
  created: z.iso.datetime(),
  bytes: z.int().describe('Size on disk'),
  format: z.string().describe('What it was made from'),
  language: z.string().nullable(),
  dimensions: z.int().optional(),
  words: z.int().optional(),
  subwords: Manifest.shape.subwords,
  labels: z.array(z.string()).optional(),
  fidelity: Manifest.shape.fidelity,
});
export type ModelInfo = z.infer<typeof ModelInfo>;

export function describeStore(manifest: Manifest): ModelInfo {
  const { fingerprint, created, source, dimensions, words, encoding, subwords, supervised, facts, index } = manifest;
  return {
    kind: supervised ? 'classifier' : 'words',
    fingerprint,
    created,
    source,
    format: facts.format,
    language: facts.language ?? null,
    lowercase: facts.lowercase,
    words,
    dimensions,
    subwords,
    labels: supervised?.labels.map((label) => label.replace(/^__label__/, '')),
    encoding,
    bytes: totalBytes(manifest.files),
    settings: facts.settings,
    index,
    notes: facts.notes,
    fidelity: manifest.fidelity,
  };
}
