import { formatCount } from '../../errors.js';
import type { MappedFile } from '../mapped-file.js';
import { MAX_DIMENSIONS } from '../model-rows.js';

export const LF = 0x0a;
export const SPACE = 0x20;

/** The line `COUNT DIMENSIONS` that opens a word2vec or .vec file. */
export interface Header {
  readonly count: number;
  readonly dimensions: number;
  /** Where the rows start. */
  readonly end: number;
}

/** Where the text starts: after a byte order mark, if there is one. */
export function textStart(head: Buffer): number {
  return head.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0;
}

export function parseHeader(head: Buffer): Header | undefined {
  const start = textStart(head);
  const match = /^[ \t\r\n]*(\d{1,15})[ \t]+(\d{1,15})[ \t\r]*(\n|$)/.exec(head.toString('latin1', start, 1024));
  return match ? { count: Number(match[1]), dimensions: Number(match[2]), end: start + match[0].length } : undefined;
}

export function checkDimensions(file: MappedFile, dimensions: number): void {
  if (dimensions >= 1 && dimensions <= MAX_DIMENSIONS) return;
  const fault = `its vectors have ${formatCount(dimensions)} dimensions`;
  throw file.malformed(fault, `From 1 to ${formatCount(MAX_DIMENSIONS)} are supported.`);
}

/** Refuses a header that miscounts the rows, except by the one row that some published files are known to lack. */
export function checkRowCount(file: MappedFile, { count }: Header, found: number, endsCleanly: boolean): string[] {
  const [claimed, held] = [formatCount(count), formatCount(found)];
  if (found > count) {
    throw file.malformed(`it holds ${held} rows, but its header counts ${claimed}`, 'Correct the first line.');
  }
  if (count === 0) throw file.malformed('it holds no vectors');
  if (found === count) return [];
  if (found < count - 1 || found === 0 || !endsCleanly) {
    throw file.truncated(`after ${held} of the ${claimed} rows that its header counts`);
  }
  return [`The header counts ${claimed} rows, but the file holds ${held}.`];
}
