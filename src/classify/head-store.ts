import { createHash } from 'node:crypto';
import { readFileSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { bytesOf } from '../formats/codecs/float32.js';
import { paddedLength } from '../kernels/directions.js';
import { createFolder, type FolderOptions } from '../store/atomic-folder.js';
import { damaged, describeFiles, FileChecks, MANIFEST, type OpenFiles } from '../store/stored-files.js';
import type { HeadWeights } from './head.js';

export const HEAD_VERSION = 1;
const ARRAYS = ['buckets', 'scales', 'weights'] as const;
/** Optional, and no part of the fingerprint: it changes no answer. */
const LEARNT = 'learnt.bin';

/** The model whose text vectors a head was trained on. */
export const BaseModel = z.object({
  name: z.string(),
  fingerprint: z.string(),
  dimensions: z.int().min(1),
  /** Where it was then: a hint for the command line and the library, which still check the fingerprint. */
  path: z.string(),
  /** A transformer's token limit, which is part of its fingerprint. */
  maxTokens: z.int().optional(),
});
export type BaseModel = z.infer<typeof BaseModel>;

export const HeadManifest = z.object({
  formatVersion: z.literal(HEAD_VERSION),
  kind: z.literal('head'),
  fingerprint: z.string(),
  created: z.iso.datetime(),
  labels: z.array(z.string()).min(2),
  base: BaseModel.optional(),
  settings: z.record(z.string(), z.union([z.string(), z.number()])),
  files: FileChecks,
});
export type HeadManifest = z.infer<typeof HeadManifest>;

export function writeHead(
  head: HeadWeights,
  { base, settings }: Pick<HeadManifest, 'base' | 'settings'>,
  target: string,
  options: FolderOptions,
): Promise<HeadManifest> {
  return createFolder(target, options, async (folder) => {
    const hash = createHash('sha256').update(JSON.stringify([head.labels, base?.fingerprint]));
    for (const name of ARRAYS) {
      writeFileSync(join(folder, `${name}.bin`), bytesOf(head[name]));
      hash.update(bytesOf(head[name]));
    }
    const learnt = head.learnt?.();
    if (learnt) writeFileSync(join(folder, LEARNT), bytesOf(learnt));
    const manifest: HeadManifest = {
      formatVersion: HEAD_VERSION,
      kind: 'head',
      fingerprint: hash.digest('hex').slice(0, 16),
      created: new Date().toISOString(),
      labels: [...head.labels],
      base,
      settings,
      files: await describeFiles(folder),
    };
    writeFileSync(join(folder, MANIFEST), JSON.stringify(manifest));
    return manifest;
  });
}

export function readHead(folder: string, { labels, base, files: checks }: HeadManifest, files: OpenFiles): HeadWeights {
  const [buckets, scales, weights] = ARRAYS.map((name) => {
    if (!(`${name}.bin` in files)) throw damaged(folder, `its manifest does not list ${name}.bin`);
    return new Uint8Array(readFileSync(files[`${name}.bin`])).buffer;
  });
  const dimensions = base?.dimensions ?? 0;
  if (weights.byteLength !== (4 * (dimensions + 1) + buckets.byteLength) * paddedLength(labels.length)) {
    throw damaged(folder, 'its weights do not fit its labels and dimensions');
  }
  return {
    labels,
    dimensions,
    buckets: new Uint32Array(buckets),
    scales: new Float32Array(scales),
    weights: new Float32Array(weights),
    learnt() {
      if (!(LEARNT in files)) return undefined;
      const hashes = new Float64Array(checks[LEARNT].bytes / 8);
      readSync(files[LEARNT], hashes, { position: 0 });
      return hashes;
    },
  };
}
