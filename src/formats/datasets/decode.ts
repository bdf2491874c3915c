import { isAscii, isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';
import iconv from 'iconv-lite';
import { WordwellError } from '../../errors.js';
import type { JobOptions } from '../../progress.js';

const CHUNK_BYTES = 1 << 18;
const GZIP_MAGIC = 0x1f8b;

/** What messages call a file. */
export function displayName(path: string): string {
  return path === '-' ? 'Standard input' : path;
}

/**
 * A file's text in pieces, gzip or not, in whichever encoding it was saved, with LF for every line end. `-` is standard
 * input. Progress counts the file's bytes; its total is 0 for a pipe.
 */
export async function* readText(path: string, options: JobOptions = {}): AsyncGenerator<string> {
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  let first = true;
  let afterReturn = false;
  for await (const bytes of inChunks(readBytes(path, options))) {
    // ASCII reads the same in every encoding, so the choice waits for the first chunk that says something.
    if (!decoder && !isAscii(bytes)) decoder = iconv.getDecoder(encodingOf(bytes, path));
    const text = decoder ? decoder.write(bytes) : bytes.toString('latin1');
    if (first) refuseBinary(text, path);
    yield (afterReturn && text[0] === '\n' ? text.slice(1) : text).replace(/\r\n?/g, '\n');
    afterReturn = text.endsWith('\r');
    first = false;
  }
  yield decoder?.end() ?? '';
}

/** Unicode, or else the code page of Turkish Windows, which has the Western European letters too. */
function encodingOf(sample: Buffer, path: string): string {
  const raw = sample.toString('latin1');
  if (/^(\xff\xfe|\xfe\xff)/.test(raw)) return 'utf16';
  // Crawled text has the odd broken character, and a chunk may end inside one.
  const text = sample.length < CHUNK_BYTES ? sample.toString() : new StringDecoder().write(sample);
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  if (isUtf8(sample) || 4 * count(/\ufffd/g) <= count(/[\x80-\ufffc]/g)) return 'utf8';
  // No word in Latin letters has seven accented ones in a row.
  if (!/[\xa1-\xff]{7}/.test(raw)) return 'windows-1254';
  const problem = 'is not in UTF-8, UTF-16 or a Turkish or Western code page. Save it as UTF-8.';
  throw new WordwellError('invalid_data', `${displayName(path)} ${problem}`);
}

function refuseBinary(text: string, path: string): void {
  const head = text.slice(0, 1000);
  if (head.startsWith('PK\x03\x04') || head.split('\0').length > 2 + head.length / 10) {
    const remedy = 'Save a spreadsheet as CSV in UTF-8, and unpack any archive other than gzip.';
    throw new WordwellError('invalid_data', `${displayName(path)} is not a text file. ${remedy}`);
  }
}

async function* readBytes(path: string, options: JobOptions): AsyncGenerator<Buffer> {
  try {
    const [[head], chunks] = await peek(inChunks(readStored(path, options)), () => true);
    const gzip = head?.length >= 2 && head.readUInt16BE() === GZIP_MAGIC;
    yield* gzip ? (pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) as Readable) : chunks;
  } catch (cause) {
    throw explain(cause as NodeJS.ErrnoException, displayName(path));
  }
}

async function* readStored(path: string, { onProgress, signal }: JobOptions): AsyncGenerator<Buffer> {
  const total = path === '-' ? 0 : (await stat(path)).size;
  let done = 0;
  for await (const bytes of path === '-' ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
    signal?.throwIfAborted();
    done += bytes.length;
    onProgress?.({ stage: 'Reading', done, total });
    yield bytes;
  }
}

function explain(cause: NodeJS.ErrnoException, name: string): Error {
  if (cause.code === 'ENOENT') return new WordwellError('not_found', `${name} does not exist.`, { cause });
  if (cause.code === 'EISDIR') return new WordwellError('invalid_data', `${name} is a folder. Name a file in it.`);
  if (cause.code === 'Z_BUF_ERROR') return new WordwellError('truncated_file', `${name} is cut short. Copy it again.`);
  if (cause.code === 'Z_DATA_ERROR') return new WordwellError('malformed_file', `${name} is damaged gzip.`, { cause });
  return cause;
}

/** Pipes deliver a few bytes at a time, too few to tell an encoding by. */
async function* inChunks(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const bytes of source) {
    held.push(bytes);
    size += bytes.length;
    if (size < CHUNK_BYTES) continue;
    yield held.length === 1 ? bytes : Buffer.concat(held);
    held = [];
    size = 0;
  }
  if (size > 0) yield Buffer.concat(held);
}

/** Takes items until `enough` says so. Returns them, and a source that starts from the beginning again. */
export async function peek<T>(
  source: AsyncGenerator<T>,
  enough: (head: T[]) => boolean,
): Promise<[T[], AsyncGenerator<T>]> {
  const head: T[] = [];
  for (let item = await source.next(); !item.done; item = await source.next()) {
    head.push(item.value);
    if (enough(head)) break;
  }
  async function* again(): AsyncGenerator<T> {
    try {
      yield* head;
      yield* source;
    } finally {
      await source.return(undefined);
    }
  }
  return [head, again()];
}
