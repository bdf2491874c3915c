export interface Span {
  readonly start: number;
  readonly length: number;
  readonly row: number;
}

/**
 * Finds where each n-gram lies under a word's letters, brackets included, and packs them in rows, shortest first.
 * Searching for the text alone would misplace the second `ana` of `banana`, so this follows fastText's order: by
 * start, then by length.
 */
export function layOutNgrams(letters: readonly string[], ngrams: readonly string[]): Span[] {
  let [start, before] = [0, 0];
  const spans = ngrams.map((ngram) => {
    const { length } = [...ngram];
    if (length <= before) start++;
    while (start < letters.length && letters.slice(start, start + length).join('') !== ngram) start++;
    before = length;
    return { start, length, row: 0 };
  });
  const rows: { length: number; end: number }[] = [];
  for (const span of spans.toSorted((a, b) => a.length - b.length)) {
    const free = rows.findIndex(({ length, end }) => length === span.length && end <= span.start);
    span.row = free < 0 ? rows.length : free;
    rows[span.row] = { length: span.length, end: span.start + span.length };
  }
  return spans;
}
