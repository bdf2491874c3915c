import type { Pacer } from '../kernels/pacer.js';
import { type Ranking, TopK } from '../kernels/top-k.js';
import { Coder, PAGE_ROWS } from './codes.js';
import type { Reader } from './database.js';
import { readCodes } from './segment.js';
import { EXCLUDED, type OpenSegment, type View } from './view.js';

/** Up to this many vectors are read sooner than their page of codes is scanned. */
const FEW_ROWS = 4;
/** Covers the float32 rounding in a bound. */
const SLACK = 1e-5;

/** A row's final score is `keywordWeight` × its score in the view + `vectorWeight` × its cosine with `vector`. */
export interface Blend {
  readonly vector: Float32Array;
  readonly vectorWeight: number;
  readonly keywordWeight: number;
  /** Rows likely to win, which are scored first so that more of the others can be ruled out. */
  readonly favorites: readonly number[];
}

/**
 * The exact best rows. A row's vector is read only if the row could win: first supposing a cosine of 1, which in a
 * hybrid search rules out whole pages, and then supposing the most that its codes allow.
 */
export async function rankByBlend(reader: Reader, view: View, blend: Blend, k: number, pacer: Pacer): Promise<Ranking> {
  const { vector, vectorWeight, keywordWeight } = blend;
  const { scores } = view;
  const coder = Coder.of(vector.length);
  const best = new TopK(k);
  const contenders = new Uint32Array(PAGE_ROWS);

  function rescore(place: number, number: number): void {
    best.offer(place, keywordWeight * scores[place] + vectorWeight * coder.cosine(vector, reader.vector(number)));
    scores[place] = EXCLUDED;
  }

  function searchPage(segment: OpenSegment, first: number): void {
    const start = segment.offset + first;
    const rows = Math.min(PAGE_ROWS, segment.rows - first);
    let least = best.threshold - SLACK;
    const leastScore = (least - vectorWeight) / keywordWeight;
    let count = 0;
    for (let row = 0; row < rows; row++) if (scores[start + row] > leastScore) contenders[count++] = row;
    const bounds = count > FEW_ROWS ? coder.bounds(vector, readCodes(reader, segment, first)) : undefined;
    for (let at = 0; at < count; at++) {
      const row = contenders[at];
      if (bounds && keywordWeight * scores[start + row] + vectorWeight * bounds[row] < least) continue;
      rescore(start + row, segment.numbers[first + row]);
      least = best.threshold - SLACK;
    }
  }

  for (const place of blend.favorites) {
    if (pacer.due) await pacer.pause();
    rescore(place, view.numberAt(place));
  }
  for (const segment of view.segments) {
    for (let first = 0; first < segment.rows; first += PAGE_ROWS) {
      if (pacer.due) await pacer.pause();
      searchPage(segment, first);
    }
  }
  return best.finish();
}
