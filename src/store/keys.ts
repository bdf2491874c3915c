import { createHash } from 'node:crypto';
import type { Vocabulary } from '../formats/vocabulary.js';

const MAX_PLAIN_BYTES = 480;
/** With a SHA-256 after them. */
export const MAX_KEY_BYTES = MAX_PLAIN_BYTES + 32;

/**
 * A word's LMDB key: its own bytes. LMDB takes neither empty nor very long keys, so those words go by their start
 * and their SHA-256, at a length that no plain key has.
 */
export function wordKey(word: Uint8Array): Uint8Array {
  if (isPlain(word.length)) return word;
  const key = new Uint8Array(MAX_KEY_BYTES);
  key.set(word.subarray(0, MAX_PLAIN_BYTES));
  key.set(createHash('sha256').update(word).digest(), MAX_PLAIN_BYTES);
  return key;
}

const isPlain = (length: number): boolean => length > 0 && length <= MAX_PLAIN_BYTES;

const bucketBytes = Buffer.alloc(4);

/** Big-endian, so that byte order is bucket order. Valid until the next call. */
export function bucketKey(bucket: number): Uint8Array {
  bucketBytes.writeUInt32BE(bucket);
  return bucketBytes;
}

const DIGIT_BYTES = 3;

/**
 * The ranks of the first `count` words in key order, which appending to LMDB needs, leaving out each later copy of
 * a word. Sorts on three bytes at a time, packed above the rank, since a native sort of numbers is many times faster
 * than one that calls back to compare.
 */
export function ranksInKeyOrder(vocabulary: Vocabulary, count: number): Uint32Array {
  const entries = new BigUint64Array(count);
  const halves = new Uint32Array(entries.buffer);
  for (let rank = 0; rank < count; rank++) halves[2 * rank] = rank;
  const ranks = new Uint32Array(count);
  let distinct = 0;

  function sortRange(start: number, end: number, depth: number): void {
    for (let at = start; at < end; at++) halves[2 * at + 1] = digitOf(vocabulary, halves[2 * at], depth);
    entries.subarray(start, end).sort();
    for (let first = start, next = start; first < end; first = next) {
      const digit = halves[2 * first + 1];
      while (next < end && halves[2 * next + 1] === digit) next++;
      if (next - first > 1 && (digit & 0xff) === DIGIT_BYTES) sortRange(first, next, depth + DIGIT_BYTES);
      else ranks[distinct++] = halves[2 * first];
    }
  }

  sortRange(0, count, 0);
  return ranks.subarray(0, distinct);
}

/** Three bytes of a key, then how many of them exist, so that a prefix sorts before the longer key. */
function digitOf(vocabulary: Vocabulary, rank: number, depth: number): number {
  let bytes: Uint8Array = vocabulary.bytes;
  let start = vocabulary.offsets[rank];
  let end = vocabulary.offsets[rank + 1];
  if (!isPlain(end - start)) {
    bytes = wordKey(vocabulary.word(rank));
    [start, end] = [0, bytes.length];
  }
  const present = Math.min(end - start - depth, DIGIT_BYTES);
  let digit = present;
  for (let at = 0; at < present; at++) digit |= bytes[start + depth + at] << (24 - 8 * at);
  return digit;
}
