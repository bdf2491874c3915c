const LONGEST_RUN = 30;
/** The two half-width kana signs are letters that decompose to marks. */
const LONG_RUN = new RegExp(`([\\p{M}\\uff9e\\uff9f]{${LONGEST_RUN}})(?=[\\p{M}\\uff9e\\uff9f])`, 'u');

/**
 * Use this, never `String.normalize`, which takes quadratic time over a run of combining marks. A run longer than
 * Unicode's stream-safe format allows, which no language has, is normalised in pieces.
 */
export function normalize(text: string, form: 'NFC' | 'NFKD' = 'NFC'): string {
  if (text.length <= LONGEST_RUN || !LONG_RUN.test(text)) return text.normalize(form);
  return text
    .split(LONG_RUN)
    .map((piece) => piece.normalize(form))
    .join('');
}
