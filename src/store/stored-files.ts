import { closeSync, existsSync, fstatSync, openSync, read, readdirSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { formatCount, WordwellError } from '../errors.js';
import type { JobOptions } from '../progress.js';

export const MANIFEST = 'manifest.json';
const CHUNK_BYTES = 1 << 20;
/** Files up to this size are checked whole on every open, which takes about 10 ms at most. */
const SMALL_FILE_BYTES = 64 * CHUNK_BYTES;
const SAMPLES = 16;
const SAMPLE_BYTES = 1 << 16;

export const FileChecks = z.record(
  z.string().regex(/^\w[\w.-]*$/),
  z.object({ bytes: z.int().min(0), crc32: z.int(), sampleCrc32: z.int() }),
);
export type FileChecks = z.infer<typeof FileChecks>;

/** A store's files by name, as descriptors: these stay valid, in every thread, if the folder is replaced or deleted. */
export type OpenFiles = Readonly<Record<string, number>>;

export function damaged(folder: string, cause: string): WordwellError {
  return new WordwellError('damaged_store', `${folder} is damaged: ${cause}. Copy or build it again.`);
}

/** Reads the manifest of any kind of store, refusing one from a later release. */
export function readManifest<Manifest>(folder: string, schema: z.ZodType<Manifest>, formatVersion: number): Manifest {
  let json: { formatVersion?: number };
  try {
    json = JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8')) ?? {};
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EACCES') throw error;
    throw damaged(folder, `${MANIFEST} is missing or is not JSON`);
  }
  if (Number(json.formatVersion) > formatVersion) {
    const versions = `format version ${json.formatVersion}, and this release reads up to ${formatVersion}`;
    throw new WordwellError('newer_store', `${folder} has ${versions}. Upgrade wordwell.`);
  }
  const { data, error } = schema.safeParse(json);
  if (error) throw damaged(folder, `${MANIFEST} has a wrong ${error.issues[0].path.join('.') || 'shape'}`);
  return data;
}

/** Measures a finished file for the manifest. */
export async function describeFile(folder: string, name: string): Promise<FileChecks[string]> {
  const fd = openSync(join(folder, name), 'r');
  try {
    const bytes = fstatSync(fd).size;
    return { bytes, crc32: await checksum(fd, bytes), sampleCrc32: sampleChecksum(fd, bytes) };
  } finally {
    closeSync(fd);
  }
}

/** Measures every file in a folder that `known` does not list yet. */
export async function describeFiles(folder: string, known: FileChecks = {}): Promise<FileChecks> {
  const names = readdirSync(folder).sort();
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, known[name] ?? (await describeFile(folder, name))])),
  );
}

/** Opens a store's files. LMDB trusts what it reads and would crash on a damaged file, so each is checked first. */
export function openFiles(folder: string, checks: FileChecks): OpenFiles {
  const files: Record<string, number> = {};
  try {
    for (const [name, { bytes, sampleCrc32 }] of Object.entries(checks)) {
      if (!existsSync(join(folder, name))) throw damaged(folder, `${name} is missing`);
      files[name] = openSync(join(folder, name), 'r');
      const { size } = fstatSync(files[name]);
      if (size !== bytes) throw damaged(folder, `${name} has ${formatCount(size)} of its ${formatCount(bytes)} bytes`);
      if (sampleChecksum(files[name], bytes) !== sampleCrc32) throw damaged(folder, `${name} fails its checksum`);
    }
    return files;
  } catch (error) {
    closeFiles(files);
    throw error;
  }
}

export function closeFiles(files: OpenFiles): void {
  for (const fd of Object.values(files)) closeSync(fd);
}

/** Checks every byte of a store, which also brings it into the page cache. */
export async function verifyFiles(
  folder: string,
  files: OpenFiles,
  checks: FileChecks,
  { onProgress, signal }: JobOptions = {},
): Promise<void> {
  const total = totalBytes(checks);
  let done = 0;
  for (const [name, expected] of Object.entries(checks)) {
    const found = await checksum(files[name], expected.bytes, (bytes) => {
      signal?.throwIfAborted();
      done += bytes;
      onProgress?.({ stage: 'Checking', done, total });
    });
    if (found !== expected.crc32) throw damaged(folder, `${name} fails its checksum`);
  }
}

export function totalBytes(checks: FileChecks): number {
  return Object.values(checks).reduce((sum, { bytes }) => sum + bytes, 0);
}

async function checksum(fd: number, size: number, onChunk?: (bytes: number) => void): Promise<number> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let sum = 0;
  for (let position = 0; position < size; position += CHUNK_BYTES) {
    const { bytesRead } = await promisify(read)(fd, chunk, 0, CHUNK_BYTES, position);
    sum = crc32(chunk.subarray(0, bytesRead), sum);
    onChunk?.(bytesRead);
  }
  return sum;
}

/** Covers all of a small file, and evenly spaced pieces of a large one, both ends included. */
function sampleChecksum(fd: number, size: number): number {
  const whole = size <= SMALL_FILE_BYTES;
  const piece = Buffer.allocUnsafe(SAMPLE_BYTES);
  let sum = 0;
  for (let index = 0; index < (whole ? size / SAMPLE_BYTES : SAMPLES); index++) {
    const position = whole ? index * SAMPLE_BYTES : Math.floor((index * (size - SAMPLE_BYTES)) / (SAMPLES - 1));
    sum = crc32(piece.subarray(0, readSync(fd, piece, 0, SAMPLE_BYTES, position)), sum);
  }
  return sum;
}
