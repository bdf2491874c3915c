import { formatBytes, formatCount, quote } from '../../errors.js';
import { FloatParser } from '../../kernels/float-parser.js';
import type { JobOptions } from '../../progress.js';
import { bytesOf, float32Codec } from '../codecs/float32.js';
import { MAX_VIEW_BYTES, type MappedFile } from '../mapped-file.js';
import type { ModelRows } from '../model-rows.js';
import { checkDimensions, checkRowCount, type Header, LF, textStart } from './header.js';
import { RowIndex, scanRows } from './row-index.js';
import { fieldStart, holdsValues, isSeparator, looksCutShort, trimmedLength, wordEnd } from './text-line.js';

const REMEDY = 'Correct or remove that line.';

/**
 * Reads .vec, word2vec text and, with no header, GloVe. A first pass finds the words and counts each line's fields;
 * the numbers are parsed when a row is asked for.
 */
export async function readTextVectors(
  file: MappedFile,
  dimensions: number,
  header: Header | undefined,
  options: JobOptions,
): Promise<ModelRows> {
  checkDimensions(file, dimensions);
  const parser = new FloatParser(dimensions, MAX_VIEW_BYTES);
  const index = new RowIndex();
  const lengths: number[] = [];
  let endsCleanly = true;

  const ragged = (position: number, line: Buffer): Error => {
    const found = `${lineAt(file, position)} has ${formatCount(parser.countFields(line) - 1)}`;
    const expected = `${header ? 'the header gives' : 'the first row has'} ${formatCount(dimensions)} values a word`;
    return file.malformed(`${expected}, but ${found}: ${quote(line.toString())}`, REMEDY);
  };

  const readRow = (position: number): number => {
    const bytes = file.peek(position);
    const lineBreak = bytes.indexOf(LF);
    if (lineBreak < 0 && bytes.length === MAX_VIEW_BYTES) {
      throw file.malformed(`${lineAt(file, position)} is longer than ${formatBytes(MAX_VIEW_BYTES)}`);
    }
    const length = lineBreak < 0 ? bytes.length : lineBreak;
    const line = bytes.subarray(0, trimmedLength(bytes, length));
    if (line.length === 0) return position + length + 1;

    const wordFields = parser.countFields(line) - dimensions;
    // A word may be nothing but white space, and then adds no field.
    const tooFew = wordFields < (isSeparator(line[0]) ? 0 : 1);
    if (lineBreak < 0 && tooFew) throw file.truncated(`in the middle of ${lineAt(file, position)}`);
    if (lineBreak < 0 && line.length === length && looksCutShort(line.toString())) {
      throw file.truncated(`in the last number of ${lineAt(file, position)} (if that is whole, add a line break)`);
    }
    if (tooFew) throw ragged(position, line);
    const valuesAt = fieldStart(line, wordFields);
    const end = wordEnd(line, valuesAt);
    if (wordFields > 1 && holdsValues(line, end, valuesAt)) throw ragged(position, line);
    index.add(line, 0, end, position + valuesAt, wordFields > 1 || (end > 0 && isSeparator(line[0])));
    lengths.push(line.length - valuesAt);
    endsCleanly = lineBreak >= 0;
    return position + length + 1;
  };

  await scanRows(file, header?.end ?? textStart(file.peek(0)), readRow, options);
  const { starts } = index;
  const countNotes = header ? checkRowCount(file, header, starts.length, endsCleanly) : [];
  const row = bytesOf(parser.values);
  return {
    dimensions,
    vocabulary: index.words.finish(),
    codec: float32Codec(dimensions),
    wordRow(rank: number): Uint8Array {
      const fault = parser.parse(file.view(starts[rank], lengths[rank]));
      if (fault === undefined) return row;
      const remedy = /^-?\d+,\d+$/.test(fault) ? 'Write numbers with a decimal point.' : REMEDY;
      throw file.malformed(`${lineAt(file, starts[rank])} holds ${quote(fault)}, which is no finite float32`, remedy);
    },
    facts: { format: header ? 'word2vec-text' : 'glove-text', notes: [...countNotes, ...index.notes] },
  };
}

/** Counted only when a message needs it. */
function lineAt(file: MappedFile, position: number): string {
  let line = 1;
  for (let start = 0; start < position; start += MAX_VIEW_BYTES) {
    const bytes = file.peek(start, Math.min(MAX_VIEW_BYTES, position - start));
    for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) line++;
  }
  return `line ${line}`;
}
