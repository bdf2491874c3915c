// How a segment lies in LMDB. Each part's key is the segment's number, one of these letters, and which one it is.
//
//   n  each row's document number, as float64
//   l  each row's length in words, as int32, or DELETED
//   t  a page of terms (postings.ts)
//   v  a page of vector codes (codes.ts)
//   w  a metadata key's column, as JSON (filter.ts)
import { bytesOf } from '../formats/codecs/float32.js';
import { Coder, PAGE_ROWS } from './codes.js';
import { numberKey, type Reader, textKey } from './database.js';
import { type Column, columnsOf } from './filter.js';
import { findPostings, invert, pageOf, type TermHash } from './postings.js';
import type { CollectionState, Segment } from './state.js';
import type { StoredDocument } from './types.js';

export const DELETED = -1;

export interface NumberedDocument {
  readonly number: number;
  readonly document: StoredDocument;
  /** Its size as stored. */
  readonly characters: number;
}

export type PutPart = (key: Uint8Array, value: Uint8Array) => void;

const partKey = (id: number, letter: string, which: Uint8Array): Buffer =>
  numberKey(id, Uint8Array.of(letter.charCodeAt(0)), which);
const pageKey = (id: number, letter: string, page = 0): Buffer => partKey(id, letter, numberKey(page));

/** Indexes documents whose vectors are stored already. */
export function writeSegment(
  id: number,
  rows: readonly NumberedDocument[],
  { language, model, edition }: CollectionState,
  reader: Reader,
  put: PutPart,
): Segment {
  const texts = rows.map(({ document }) => document.text);
  const { pages, lengths } = invert(texts, language);
  writeLengths(id, lengths, put);
  put(pageKey(id, 'n'), bytesOf(Float64Array.from(rows, ({ number }) => number)));
  for (const [page, words] of pages.entries()) put(pageKey(id, 't', page), bytesOf(words));
  const coder = Coder.of(model.dimensions);
  for (let first = 0; first < rows.length; first += PAGE_ROWS) {
    const count = Math.min(PAGE_ROWS, rows.length - first);
    const codes = coder.encode(count, (row) => reader.vector(rows[first + row].number));
    put(pageKey(id, 'v', first / PAGE_ROWS), codes);
  }
  for (const [key, column] of columnsOf(rows.map(({ document }) => document.metadata))) {
    put(partKey(id, 'w', textKey(key)), Buffer.from(JSON.stringify(column)));
  }
  return {
    id,
    first: rows[0].number,
    rows: rows.length,
    characters: rows.reduce((sum, { characters }) => sum + characters, 0),
    termPages: pages.length,
    edition,
    live: rows.length,
    words: lengths.reduce((sum, length) => sum + length),
  };
}

export function writeLengths(id: number, lengths: Int32Array, put: PutPart): void {
  put(pageKey(id, 'l'), bytesOf(lengths));
}

/** What is read of a segment before anything else. */
export interface Rows {
  readonly numbers: Float64Array;
  readonly lengths: Int32Array;
}

export function readRows(reader: Reader, { id }: Segment): Rows {
  const copyOf = (letter: string): ArrayBuffer =>
    new Uint8Array(reader.required('segments', pageKey(id, letter))).buffer;
  return { numbers: new Float64Array(copyOf('n')), lengths: new Int32Array(copyOf('l')) };
}

export function liveNumbers({ numbers, lengths }: Rows): number[] {
  return Array.from(numbers).filter((_, row) => lengths[row] !== DELETED);
}

export function readPostings(reader: Reader, { id, termPages }: Segment, hash: TermHash): Uint32Array | undefined {
  return findPostings(reader.required('segments', pageKey(id, 't', pageOf(hash, termPages))), hash);
}

/** The page of codes that starts at a row. Valid until the next read. */
export function readCodes(reader: Reader, { id }: Segment, firstRow: number): Uint8Array {
  return reader.required('segments', pageKey(id, 'v', firstRow / PAGE_ROWS));
}

export function readColumn(reader: Reader, { id }: Segment, key: string): Column | undefined {
  return reader.json('segments', partKey(id, 'w', textKey(key)));
}

export function hasColumn(reader: Reader, { id }: Segment, key: string): boolean {
  return reader.bytes('segments', partKey(id, 'w', textKey(key))) !== undefined;
}

/** A segment's metadata keys, but for any so long that it is stored by its hash. */
export function columnKeys(reader: Reader, { id }: Segment): string[] {
  const [start, end] = ['w', 'x'].map((letter) => partKey(id, letter, new Uint8Array()));
  return reader.keys('segments', start, end).flatMap((key) => {
    try {
      return [JSON.parse(Buffer.from(key.subarray(start.length)).toString()) as string];
    } catch {
      return [];
    }
  });
}

/** The last of `count` ascending values that is at most `value`. */
export function lastAtMost(count: number, valueAt: (index: number) => number, value: number): number {
  let low = 0;
  for (let high = count - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (valueAt(middle) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
