import type { Pacer } from '../kernels/pacer.js';
import type { Reader } from './database.js';
import type { Condition } from './filter.js';
import { Matcher } from './matcher.js';
import { DELETED, lastAtMost, type Rows, readRows } from './segment.js';
import type { CollectionState, Segment } from './state.js';

/** The score of a row that is deleted or filtered out. Adding to it leaves it as it is. */
export const EXCLUDED = Number.NEGATIVE_INFINITY;

export interface OpenSegment extends Segment, Rows {
  /** The place of its first row among all the collection's rows. */
  readonly offset: number;
}

/** The rows of a collection laid end to end, each with a score. It is kept between searches, which take turns. */
export class View {
  segments: readonly OpenSegment[] = [];
  scores = new Float32Array(0);

  /** Catches up with a snapshot, reading only the segments that have changed. */
  async update(reader: Reader, state: CollectionState, pacer: Pacer): Promise<void> {
    const known = new Map(this.segments.map((segment) => [segment.id, segment]));
    const segments: OpenSegment[] = [];
    let offset = 0;
    for (const segment of state.segments) {
      const before = known.get(segment.id);
      if (before?.live !== segment.live) {
        if (pacer.due) await pacer.pause();
        segments.push({ ...segment, ...readRows(reader, segment), offset });
      } else {
        segments.push(before.offset === offset ? before : { ...before, offset });
      }
      offset += segment.rows;
    }
    this.segments = segments;
    if (this.scores.length !== offset) this.scores = new Float32Array(offset);
  }

  /** Starts each row's score at 0 or at `EXCLUDED`. */
  async reset(reader: Reader, filter: Condition | undefined, pacer: Pacer, strictKeys?: boolean): Promise<void> {
    const scores = this.scores.fill(0);
    const matcher = new Matcher(reader, this.segments, pacer);
    if (filter) await matcher.checkKeys(filter, strictKeys);
    for (const segment of this.segments) {
      const { rows, live, lengths, offset } = segment;
      if (live < rows)
        for (let row = 0; row < rows; row++) if (lengths[row] === DELETED) scores[offset + row] = EXCLUDED;
      if (!filter) continue;
      const matches = await matcher.match(filter, segment);
      for (let row = 0; row < rows; row++) if (matches[row] === 0) scores[offset + row] = EXCLUDED;
    }
  }

  /** The number of the document at a place. */
  numberAt(place: number): number {
    const { segments } = this;
    const { numbers, offset } = segments[lastAtMost(segments.length, (at) => segments[at].offset, place)];
    return numbers[place - offset];
  }
}
