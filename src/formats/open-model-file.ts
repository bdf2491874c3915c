import { openSync, statSync } from 'node:fs';
import { WordwellError } from '../errors.js';
import type { JobOptions } from '../progress.js';
import { detectFormat, HEAD_BYTES } from './detect-format.js';
import { readFastText } from './fasttext/read-fasttext.js';
import { MappedFile } from './mapped-file.js';
import type { ModelRows } from './model-rows.js';
import { readBinaryVectors } from './plain/read-binary.js';
import { readTextVectors } from './plain/read-text.js';
import { detectPacking, type UnpackOptions, unpack } from './unpack.js';

export type OpenOptions = UnpackOptions;

export interface ModelFile extends ModelRows {
  /** Rows are views of the file, so none may be touched after this. */
  close(): void;
}

/** Opens a fastText, word2vec or GloVe file, plain or in gzip or zip. The format is told from content, never by name. */
export async function openModelFile(path: string, options: OpenOptions = {}): Promise<ModelFile> {
  let file = new MappedFile(openFile(path), path);
  try {
    const packing = detectPacking(file.peek(0, HEAD_BYTES));
    if (options.member !== undefined && packing !== 'zip') {
      throw new WordwellError('invalid_request', `${path} is not a zip, so it has no members. Leave out --member.`);
    }
    if (packing) {
      const unpacked = await unpack(file, packing, options);
      file.close();
      file = unpacked;
    }
    return { ...(await readRows(file, options)), close: () => file.close() };
  } catch (error) {
    file.close();
    throw error;
  }
}

function openFile(path: string): number {
  try {
    if (statSync(path).isFile()) return openSync(path, 'r');
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const fault = code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`;
    throw new WordwellError('not_found', `${path} ${fault}.`, { cause });
  }
  throw new WordwellError('unknown_format', `${path} is a folder, pipe or device. Name a model file.`);
}

async function readRows(file: MappedFile, options: JobOptions): Promise<ModelRows> {
  const format = detectFormat(file.peek(0, HEAD_BYTES), file.name);
  if (format.kind === 'fasttext') return readFastText(file, format.headerless);
  if (format.kind === 'binary') return readBinaryVectors(file, format.header, options);
  return readTextVectors(file, format.dimensions, format.header, options);
}
