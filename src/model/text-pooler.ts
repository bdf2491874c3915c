import { formatCount, quote, WordwellError } from '../errors.js';
import { MAX_PART_LENGTH, type TextSum } from './text-sum.js';

/** One way to make a single vector of a text. */
export interface Pooler {
  readonly text: TextSum;
  /** Adds a text's rows to `text`. Long texts pause now and then, so that the caller can let others run. */
  add(text: string): Iterable<void> | undefined;
  /** Turns `text.sum` into the vector, or returns false if the text had nothing usable. */
  finish(): boolean;
}

/** A text is summed in parts of about this length, which take a few milliseconds at worst. */
export const PART_LENGTH = 2048;

const isSpace = (code: number): boolean => code === 32 || (code >= 9 && code <= 13);

/** Adds a text, a long one in parts. A run too long for a part is cut anywhere, or with `whole` is an error. */
export function addText(sum: TextSum, text: string, whole: boolean): Iterable<void> | undefined {
  if (text.length > PART_LENGTH) return addParts(sum, text, whole);
  sum.addPart(text);
  return undefined;
}

function* addParts(sum: TextSum, text: string, whole: boolean): Generator<void> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = Math.min(start + PART_LENGTH, text.length);
    while (end < text.length && end > start && !isSpace(text.charCodeAt(end - 1))) end--;
    if (end === start) end = runEnd(text, start, whole);
    sum.addPart(text.slice(start, end));
    yield;
  }
}

function runEnd(text: string, start: number, whole: boolean): number {
  let end = start;
  while (end < text.length && !isSpace(text.charCodeAt(end))) {
    if (end - start < MAX_PART_LENGTH) end++;
    else if (whole) throw wordTooLong(text.slice(start, end));
    else return (text.codePointAt(end - 1) as number) > 0xffff ? end - 1 : end;
  }
  return end;
}

function wordTooLong(word: string): WordwellError {
  const problem = `${quote(word)} runs for over ${formatCount(MAX_PART_LENGTH)} characters without a space`;
  return new WordwellError('limit_exceeded', `${problem}, the limit for one fastText word. Split it.`);
}

/** Pools a text in one go. The vector is `pooler.text.sum`, until the next text. */
export function poolNow(pooler: Pooler, text: string): boolean {
  pooler.text.reset();
  const pauses = pooler.add(text);
  if (pauses) for (const _ of pauses);
  return pooler.finish();
}
