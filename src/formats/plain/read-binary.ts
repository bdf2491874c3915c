import { formatCount } from '../../errors.js';
import type { JobOptions } from '../../progress.js';
import { float32Codec } from '../codecs/float32.js';
import { MAX_VIEW_BYTES, type MappedFile } from '../mapped-file.js';
import type { ModelRows } from '../model-rows.js';
import { checkDimensions, checkRowCount, type Header, LF, SPACE } from './header.js';
import { RowIndex, scanRows } from './row-index.js';

const MAX_PHRASE_BYTES = 256;

/** Reads word2vec's binary format: a word, a space and the floats, with or without a line break after them. */
export async function readBinaryVectors(file: MappedFile, header: Header, options: JobOptions): Promise<ModelRows> {
  const { count, dimensions } = header;
  checkDimensions(file, dimensions);
  const codec = float32Codec(dimensions);
  const { rowBytes } = codec;
  const index = new RowIndex();

  const readRow = (position: number): number => {
    const bytes = file.peek(position);
    let start = 0;
    while (bytes[start] === LF) start++;
    if (start === bytes.length) return position + start;
    const space = bytes.indexOf(SPACE, start);
    if (space < 0 || space + 1 + rowBytes > bytes.length) throw brokenRow(bytes.length < MAX_VIEW_BYTES);
    const end = wordEnd(bytes, space, dimensions);
    index.add(bytes, start, end, position + end + 1, end > space);
    return position + end + 1 + rowBytes;
  };

  const brokenRow = (atEnd: boolean): Error => {
    const row = index.starts.length + 1;
    const expected = `the ${formatCount(count)} rows of ${dimensions} values that its header counts`;
    if (row > count) return file.malformed(`it goes on after ${expected}`, 'Correct the first line.');
    const where = `row ${formatCount(row)} of ${expected}`;
    return atEnd ? file.truncated(`inside ${where}`) : file.malformed(`the word of ${where} never ends`);
  };

  await scanRows(file, header.end, readRow, options);
  const { starts } = index;
  return {
    dimensions,
    vocabulary: index.words.finish(),
    codec,
    wordRow: (rank) => file.view(starts[rank], rowBytes),
    facts: { format: 'word2vec-binary', notes: [...checkRowCount(file, header, starts.length, true), ...index.notes] },
  };
}

/**
 * A word ends at its first space, unless it is a phrase, which gensim writes with nothing to mark it. Then more
 * text and another space follow, and only the floats after the right one look like part of a vector.
 */
function wordEnd(bytes: Buffer, firstSpace: number, dimensions: number): number {
  const last = Math.min(firstSpace + MAX_PHRASE_BYTES, bytes.length - 1 - 4 * dimensions);
  for (let at = firstSpace + 1; at <= last && bytes[at] >= SPACE; at++) {
    if (bytes[at] !== SPACE) continue;
    if (looksLikeVector(bytes, firstSpace + 1, dimensions)) break;
    if (looksLikeVector(bytes, at + 1, dimensions)) return at;
  }
  return firstSpace;
}

/** Text and misaligned floats have wild exponents. */
function looksLikeVector(bytes: Buffer, start: number, dimensions: number): boolean {
  for (let at = 0; at < dimensions; at++) {
    const size = Math.abs(bytes.readFloatLE(start + 4 * at));
    if (size !== 0 && !(size > 1e-15 && size < 1e6)) return false;
  }
  return true;
}
