import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { WordwellError } from '../../errors.js';
import type { JobOptions } from '../../progress.js';

const CHUNK_BYTES = 1 << 18;

/** What messages call a file. */
export function displayName(path: string): string {
  return path === '-' ? 'Standard input' : path;
}

/**
 * A Unicode file's text in pieces, with LF for every line end. `-` is standard input, and `NAME.gz` is unpacked.
 * Progress counts the file's bytes; its total is 0 for a pipe.
 */
export async function* readText(path: string, options: JobOptions = {}): AsyncGenerator<string> {
  const stored = readBytes(path, options);
  const source = /\.gz$/i.test(path) ? pipeline(stored, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : stored;
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let afterReturn = false;
  try {
    for await (const bytes of source as Readable) {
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
