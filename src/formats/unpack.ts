import { closeSync, createReadStream, mkdirSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { posix } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { crc32, createGunzip, type Gunzip } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';
import { formatBytes, quote, WordwellError } from '../errors.js';
import { isDiskFull } from '../kernels/disk-full.js';
import { openUnnamed } from '../kernels/scratch.js';
import type { JobOptions } from '../progress.js';
import { detectFormat, HEAD_BYTES } from './detect-format.js';
import { MappedFile } from './mapped-file.js';

const CHUNK_BYTES = 2 ** 20;
const STAGE = 'Unpacking';

export interface UnpackOptions extends JobOptions {
  /** Where a compressed file is unpacked; by default, the system's temporary folder. */
  readonly scratchDir?: string;
  /** Which file to read from a zip that holds several models. */
  readonly member?: string;
}

export type Packing = 'gzip' | 'zip';

export function detectPacking(head: Buffer): Packing | undefined {
  const signature = head.toString('hex', 0, 4);
  if (signature.startsWith('1f8b08')) return 'gzip';
  return signature === '504b0304' || signature === '504b0506' ? 'zip' : undefined;
}

/** Unpacks into a file with no name, which the system frees however the process ends. */
export async function unpack(packed: MappedFile, packing: Packing, options: UnpackOptions): Promise<MappedFile> {
  try {
    return await (packing === 'gzip' ? gunzip : unzip)(packed, options);
  } catch (error) {
    const { code, message, syscall } = error as NodeJS.ErrnoException;
    if (error instanceof WordwellError || options.signal?.aborted || syscall) throw error;
    if (code === 'Z_BUF_ERROR' || /end of central directory/i.test(message)) {
      throw packed.truncated(`before its ${packing} data does`);
    }
    throw packed.malformed(`its ${packing} data cannot be unpacked (${quote(message)})`);
  }
}

async function gunzip({ name, size }: MappedFile, options: UnpackOptions): Promise<MappedFile> {
  const open = (): Gunzip => {
    const source = createReadStream(name, { highWaterMark: CHUNK_BYTES });
    return pipeline(source, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}); // Errors reach whoever reads it.
  };
  detectFormat(await readHead(open()), name);
  async function* chunks(): AsyncIterable<Buffer> {
    const stream = open();
    for await (const chunk of stream) {
      options.onProgress?.({ stage: STAGE, done: stream.bytesWritten, total: size });
      yield chunk;
    }
  }
  // gzip records its content's size only modulo 4 GiB, so the packed size stands in as the least it can be.
  return spool(chunks(), name, size, options);
}

async function unzip(packed: MappedFile, options: UnpackOptions): Promise<MappedFile> {
  const { openPromise } = await import('yauzl');
  const zip = await openPromise(packed.name, { autoClose: false });
  try {
    const entry = await chooseMember(zip, packed.name, options.member);
    const total = entry.uncompressedSize;
    async function* chunks(): AsyncIterable<Buffer> {
      let checksum = 0;
      let done = 0;
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        checksum = crc32(chunk, checksum);
        done += chunk.length;
        options.onProgress?.({ stage: STAGE, done, total });
        yield chunk;
      }
      if (checksum !== entry.crc32) throw packed.malformed(`${quote(entry.fileName)} fails its checksum`);
    }
    return await spool(chunks(), memberName(packed.name, entry), total, options);
  } finally {
    zip.close();
  }
}

const memberName = (zipName: string, entry: Entry): string => `${quote(entry.fileName)} in ${zipName}`;

/** The one member that is a model, or that was asked for by its path or file name. */
async function chooseMember(zip: ZipFile, name: string, member: string | undefined): Promise<Entry> {
  const files: Entry[] = [];
  for await (const entry of zip.eachEntry()) {
    if (!/\/$|^__MACOSX\//.test(entry.fileName)) files.push(entry);
  }
  const list = (entries: Entry[]): string => {
    const names = entries.slice(0, 20).map((entry) => quote(entry.fileName));
    return names.join(', ') + (entries.length > names.length ? ', …' : '') || 'no files';
  };

  const exact = files.filter(({ fileName }) => fileName === member);
  const asked = exact.length > 0 ? exact : files.filter(({ fileName }) => posix.basename(fileName) === member);
  if (member !== undefined && asked.length === 0) {
    throw new WordwellError('not_found', `${name} has no member ${quote(member)}. It holds ${list(files)}.`);
  }
  const candidates = member === undefined ? files : asked;
  const models: Entry[] = [];
  for (const entry of candidates) {
    const head = await readHead(await zip.openReadStreamPromise(entry));
    try {
      detectFormat(head, memberName(name, entry));
      models.push(entry);
    } catch (error) {
      if (candidates.length === 1) throw error;
    }
  }
  if (models.length === 1) return models[0];
  if (models.length === 0) throw new WordwellError('unknown_format', `${name} holds no model, only ${list(files)}.`);
  const remedy = 'Choose one with `wordwell import --member NAME`.';
  throw new WordwellError('invalid_request', `${name} holds ${models.length} models: ${list(models)}. ${remedy}`);
}

/** Lets what is no model be refused before gigabytes of it are unpacked. */
async function readHead(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    length += chunk.length;
    if (length >= HEAD_BYTES) break;
  }
  return Buffer.concat(chunks, Math.min(length, HEAD_BYTES));
}

async function spool(
  chunks: AsyncIterable<Buffer>,
  name: string,
  leastBytes: number,
  { scratchDir = tmpdir(), signal }: UnpackOptions,
): Promise<MappedFile> {
  mkdirSync(scratchDir, { recursive: true });
  const { bavail, bsize } = statfsSync(scratchDir);
  const noRoom = (needed: string): WordwellError => {
    const room = `${scratchDir} has ${formatBytes(bavail * bsize)} free`;
    return new WordwellError('out_of_space', `Unpacking ${name} needs ${needed}, but ${room}. Make room there.`);
  };
  if (leastBytes > bavail * bsize) throw noRoom(`at least ${formatBytes(leastBytes)}`);

  const fd = openUnnamed(scratchDir);
  try {
    for await (const chunk of chunks) {
      signal?.throwIfAborted();
      writeFileSync(fd, chunk);
    }
    return new MappedFile(fd, name);
  } catch (error) {
    closeSync(fd);
    throw isDiskFull(error, scratchDir) ? noRoom('more room') : error;
  }
}
