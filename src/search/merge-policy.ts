import type { Segment } from './state.js';

/** These bound the work of one merge, and so the time of one write, however large the collection is. */
export const SEGMENT_ROWS = 8192;
export const SEGMENT_CHARACTERS = 16_000_000;
/** A merge makes each document's segment this many times larger, so that no document is indexed often. */
const GROWTH = 4;

/** The next run of segments to rewrite as one: small neighbours, or a single one that is mostly deleted. */
export function nextMerge(segments: readonly Segment[], edition: number): [start: number, end: number] | undefined {
  for (let start = 0; start < segments.length; start++) {
    if (segments[start].edition < edition) continue;
    let end = 2 * segments[start].live < segments[start].rows ? start + 1 : start;
    for (let at = start, rows = 0, characters = 0, largest = 0; at < segments.length; at++) {
      const segment = segments[at];
      rows += segment.live;
      characters += (segment.characters * segment.live) / segment.rows;
      largest = Math.max(largest, segment.live);
      if (rows > SEGMENT_ROWS || characters > SEGMENT_CHARACTERS) break;
      if (rows >= GROWTH * largest) end = at + 1;
    }
    if (end > start) return [start, end];
  }
  return undefined;
}

/** Cuts items into runs that each fit a segment, or the smaller bounds given. */
export function* segmentRuns<Item>(
  items: Iterable<Item>,
  charactersOf: (item: Item) => number,
  rows = SEGMENT_ROWS,
): Generator<Item[]> {
  let run: Item[] = [];
  let characters = 0;
  for (const item of items) {
    if (run.length === rows || (run.length > 0 && characters + charactersOf(item) > SEGMENT_CHARACTERS)) {
      yield run;
      [run, characters] = [[], 0];
    }
    run.push(item);
    characters += charactersOf(item);
  }
  if (run.length > 0) yield run;
}
