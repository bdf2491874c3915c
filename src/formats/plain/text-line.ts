import { DECIMAL } from '../../kernels/float-parser.js';
import { LF, SPACE } from './header.js';

const TAB = 0x09;
const CR = 0x0d;

/** Only these part fields. NBSP and the other Unicode spaces occur inside published words. */
export const isSeparator = (byte: number): boolean => byte === SPACE || byte === TAB;

export const fieldsOf = (line: string): string[] => line.match(/[^ \t\r\n]+/g) ?? [];

/** Includes NaN and infinity, so that they are refused as values and not taken for part of a word. */
const isValue = (field: string): boolean => DECIMAL.test(field) || /^[+-]?(nan|inf|infinity)$/i.test(field);

/** The length of a line without the white space at its end. */
export function trimmedLength(bytes: Buffer, length: number): number {
  let end = length;
  while (end > 0 && (isSeparator(bytes[end - 1]) || bytes[end - 1] === CR || bytes[end - 1] === LF)) end--;
  return end;
}

/** How many values a line holds, judged by itself: the numbers at its end, leaving one field for the word. */
export function countValues(line: string): number {
  const fields = fieldsOf(line);
  const lastOfWord = fields.findLastIndex((field) => !isValue(field));
  return Math.max(fields.length - 1 - Math.max(lastOfWord, 0), 0);
}

/** Where the field after the first `skipped` starts. */
export function fieldStart(line: Buffer, skipped: number): number {
  let at = 0;
  for (let field = 0; ; field++) {
    while (isSeparator(line[at])) at++;
    if (field === skipped) return at;
    while (!isSeparator(line[at])) at++;
  }
}

/** Where the word ends: before the run of like separators, unless the word is itself one of them. */
export function wordEnd(line: Buffer, valuesAt: number): number {
  let end = valuesAt - 1;
  while (end > 1 && line[end - 1] === line[valuesAt - 1]) end--;
  return end;
}

/**
 * Whether what seems a word of several fields has swallowed values: the row is too long, or two rows ran together.
 * `route 66` passes as a word when another separator than the values' joins it, or when it ends in a whole number
 * and no value is written as one.
 */
export function holdsValues(line: Buffer, end: number, valuesAt: number): boolean {
  const [, ...rest] = line.toString('latin1', 0, end).split(String.fromCharCode(line[valuesAt - 1]));
  const values = fieldsOf(line.toString('latin1', valuesAt));
  if (rest.filter(isValue).length >= Math.min(values.length, 3)) return true;
  const last = rest.at(-1) ?? '';
  return isValue(last) && (!/^[1-9]\d*$/.test(last) || values.some((value) => /^-?[1-9]\d*$/.test(value)));
}

/**
 * Whether the last number of a line with no line break has lost digits. Most writers drop trailing zeros, so it must
 * fall far short of the others, unless they show that this writer does not.
 */
export function looksCutShort(line: string): boolean {
  const decimals = fieldsOf(line).map((field) => /\.(\d*)/.exec(field)?.[1].length ?? 0);
  const others = decimals.slice(1, -1);
  const isFixedWidth = others.length >= 20 && new Set(others).size === 1;
  const fewest = others.reduce((least, count) => Math.min(least, count), others[0] ?? 0);
  return fewest >= 4 && fewest - decimals[decimals.length - 1] >= (isFixedWidth ? 1 : 3);
}
