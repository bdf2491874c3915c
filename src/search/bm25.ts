import type { Pacer } from '../kernels/pacer.js';
import { type Ranking, TopK } from '../kernels/top-k.js';
import type { Reader } from './database.js';
import { COUNT_BITS, COUNT_MASK, hashTerm } from './postings.js';
import { DELETED, readPostings } from './segment.js';
import { countLive } from './state.js';
import type { OpenSegment, View } from './view.js';

// Lucene's defaults.
const K1 = 1.2;
const B = 0.75;

/**
 * Adds each row's BM25 to its score, and ranks the rows that have any of the terms. Deleted rows count for nothing,
 * so scores depend on the documents alone and not on the writes that led to them.
 */
export async function rankByKeywords(
  reader: Reader,
  { segments, scores }: View,
  terms: readonly string[],
  k: number,
  pacer: Pacer,
): Promise<Ranking> {
  const documents = countLive(segments);
  const meanLength = segments.reduce((sum, { words }) => sum + words, 0) / documents;
  for (const hash of terms.map(hashTerm)) {
    const found: [OpenSegment, Uint32Array][] = [];
    let holders = 0;
    for (const segment of segments) {
      if (pacer.due) await pacer.pause();
      const postings = readPostings(reader, segment, hash);
      if (!postings) continue;
      found.push([segment, postings]);
      holders += countHolders(segment, postings);
    }
    const idf = Math.log(1 + (documents - holders + 0.5) / (holders + 0.5));
    for (const [segment, postings] of found) {
      if (pacer.due) await pacer.pause();
      addTerm(scores, segment, postings, idf, meanLength);
    }
  }
  const best = new TopK(k, Number.MIN_VALUE);
  for (const { offset, rows } of segments) {
    if (pacer.due) await pacer.pause();
    offerRows(best, scores, offset, offset + rows);
  }
  return best.finish();
}

function countHolders({ live, rows, lengths }: OpenSegment, postings: Uint32Array): number {
  if (live === rows) return postings.length;
  let holders = 0;
  for (let at = 0; at < postings.length; at++) if (lengths[postings[at] >> COUNT_BITS] !== DELETED) holders++;
  return holders;
}

function addTerm(scores: Float32Array, segment: OpenSegment, postings: Uint32Array, idf: number, mean: number): void {
  const { lengths, offset } = segment;
  const perWord = (K1 * B) / mean;
  for (let at = 0; at < postings.length; at++) {
    const row = postings[at] >> COUNT_BITS;
    const count = postings[at] & COUNT_MASK;
    if (lengths[row] !== DELETED)
      scores[offset + row] += (idf * count) / (count + K1 * (1 - B) + perWord * lengths[row]);
  }
}

function offerRows(best: TopK, scores: Float32Array, start: number, end: number): void {
  for (let place = start, least = best.threshold; place < end; place++) {
    if (scores[place] < least) continue;
    best.offer(place, scores[place]);
    least = best.threshold;
  }
}
