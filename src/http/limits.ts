import { flagOf, formatCount, WordwellError } from '../errors.js';
import { LIMITS, type Limits } from './settings.js';

/** Refuses a request whose `field` is past a limit, naming the setting that raises it. */
export function checkLimit(limits: Limits, limit: keyof Limits, value: number, field: string): void {
  if (value <= limits[limit]) return;
  const sizes = `${formatCount(value)} is over the limit of ${formatCount(limits[limit])} ${LIMITS[limit][1]}`;
  throw new WordwellError('limit_exceeded', `${field}: ${sizes}. Ask for less, or raise ${flagOf(limit)}.`);
}

/** Checks the number of words and their sizes, which is what their cost follows. Returns the total size. */
export function checkWords(limits: Limits, words: readonly string[], field: string): number {
  checkLimit(limits, 'maxWords', words.length, field);
  let total = 0;
  for (const word of words) {
    const bytes = Buffer.byteLength(word);
    checkLimit(limits, 'maxWordBytes', bytes, field);
    total += bytes;
  }
  checkLimit(limits, 'maxWordsBytes', total, field);
  return total;
}
