import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { WordwellError } from '../../errors.js';
import type { JobOptions } from '../../progress.js';

const CHUNK_BYTES = 1 << 18;
/** Enough for gzip's mark or a byte-order mark. */
const MARK_BYTES = 3;

/** What messages call a file. */
export function displayName(path: string): string {
  return path === '-' ? 'Standard input' : path;
}

/**
 * A Unicode file's text in pieces, with LF for every line end. `-` is standard input, and gzip is unpacked.
 * Progress counts the file's bytes; its total is 0 for a pipe.
 */
export async function* readText(path: string, options: JobOptions = {}): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let afterReturn = false;
  try {
    for await (const bytes of unpacked(readBytes(path, options))) {
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true });
      const text = decoder.decode(bytes, { stream: true });
      yield (afterReturn && text[0] === '\n' ? text.slice(1) : text).replace(/\r\n?/g, '\n');
      afterReturn = text.endsWith('\r');
    }
    decoder?.decode();
  } catch (cause) {
    throw explain(cause as NodeJS.ErrnoException, displayName(path));
  }
}

/** Tells gzip by its first bytes, since a pipe has no name. */
async function* unpacked(stored: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  let head = Buffer.alloc(0);
  async function* whole(): AsyncGenerator<Buffer> {
    yield head;
    yield* stored;
  }
  try {
    for (let next = await stored.next(); !next.done; next = await stored.next()) {
      head = Buffer.concat([head, next.value]);
      if (head.length >= MARK_BYTES) break;
    }
    const isGzip = head[0] === 0x1f && head[1] === 0x8b;
    yield* isGzip ? pipeline(whole(), createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : whole();
  } finally {
    // Not awaited: a read from an idle pipe may be pending.
    stored.return(undefined).catch(() => {});
  }
}

async function* readBytes(path: string, { onProgress, signal }: JobOptions): AsyncGenerator<Buffer> {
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
  if (!(cause instanceof TypeError)) return cause;
  const remedy = 'Save a spreadsheet as "CSV UTF-8", or convert the file, as with iconv -f windows-1254 -t utf-8.';
  return new WordwellError('invalid_data', `${name} is not text in UTF-8. ${remedy}`, { cause });
}
