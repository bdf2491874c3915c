import { formatCount } from '../../errors.js';
import { type FileCursor, int64At } from '../file-cursor.js';
import { MAX_VIEW_BYTES } from '../mapped-file.js';
import { type Vocabulary, VocabularyBuilder } from '../vocabulary.js';

/** What follows an entry's word: NUL, its count and its type. */
const TAIL_BYTES = 10;

export interface Dictionary {
  readonly vocabulary: Vocabulary;
  readonly counts: Float64Array;
  readonly labels: string[];
  readonly labelCounts: number[];
  readonly tokens: number;
  /** In a pruned model, the slot of each bucket that was kept. */
  readonly slots?: Map<number, number>;
}

export function readDictionary(cursor: FileCursor, buckets: number, headerless: boolean): Dictionary {
  cursor.part = 'dictionary';
  const size = cursor.int32('the number of entries', 1);
  const words = cursor.int32('the number of words', 0, size);
  cursor.int32('the number of labels', size - words, size - words);
  const tokens = cursor.int64('the number of tokens');
  const keptCount = headerless ? -1 : cursor.int64('the size of the prune index', -1, buckets);
  cursor.need(size * TAIL_BYTES);

  const vocabulary = new VocabularyBuilder();
  const counts = new Float64Array(size);
  const labels: string[] = [];
  for (let entry = 0; entry < size; entry++) {
    const bytes = cursor.file.peek(cursor.position);
    const length = bytes.subarray(0, MAX_VIEW_BYTES - TAIL_BYTES).indexOf(0);
    if (length < 0 && bytes.length === MAX_VIEW_BYTES) {
      throw cursor.file.malformed(`entry ${formatCount(entry + 1)} of its dictionary never ends`);
    }
    cursor.skip((length < 0 ? bytes.length : length) + TAIL_BYTES);
    const type = entry < words ? 0 : 1;
    cursor.check("an entry's type", bytes[length + TAIL_BYTES - 1], type, type);
    counts[entry] = cursor.check("an entry's count", int64At(bytes, length + 1), 0, Number.MAX_SAFE_INTEGER);
    if (entry < words) vocabulary.add(bytes, 0, length);
    else labels.push(bytes.toString('utf8', 0, length));
  }
  return {
    vocabulary: vocabulary.finish(),
    counts: counts.subarray(0, words),
    labels,
    labelCounts: [...counts.subarray(words)],
    tokens,
    slots: keptCount < 0 ? undefined : readPruneIndex(cursor, keptCount, buckets),
  };
}

function readPruneIndex(cursor: FileCursor, count: number, buckets: number): Map<number, number> {
  cursor.part = 'prune index';
  const slots = new Map<number, number>();
  for (let pair = 0; pair < count; pair++) {
    slots.set(cursor.int32('a bucket', 0, buckets - 1), cursor.int32('a slot', 0, count - 1));
  }
  cursor.check('the number of distinct buckets', slots.size, count, count);
  return slots;
}
