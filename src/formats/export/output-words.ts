import { formatCount, quote } from '../../errors.js';
import { wordText } from '../../text/word-text.js';
import type { Vocabulary } from '../vocabulary.js';

/** The vocabulary as a format can hold it. */
export interface OutputWords {
  /** The ranks to write, in order. */
  readonly ranks: Uint32Array;
  readonly longest: number;
  readonly losses: string[];
  word(rank: number): Uint8Array;
}

/**
 * `respell` gives a new spelling for a word that would break the file or its readers. A word whose new spelling is
 * taken is left out.
 */
export function outputWords(vocabulary: Vocabulary, respell: (word: Uint8Array) => Buffer | undefined): OutputWords {
  const all = new Uint32Array(vocabulary.size).map((_, rank) => rank);
  const spellings = new Map<number, Buffer>();
  let longest = 0;
  for (const rank of all) {
    const word = vocabulary.word(rank);
    const spelling = respell(word);
    if (spelling) spellings.set(rank, spelling);
    longest = Math.max(longest, (spelling ?? word).length);
  }

  const free = new Set(Array.from(spellings.values(), (spelling) => spelling.toString('latin1')));
  const { bytes, offsets } = vocabulary;
  if (free.size > 0) for (const rank of all) free.delete(bytes.toString('latin1', offsets[rank], offsets[rank + 1]));
  const respelled: number[] = [];
  const dropped = new Set<number>();
  for (const [rank, spelling] of spellings) {
    if (free.delete(spelling.toString('latin1'))) respelled.push(rank);
    else dropped.add(rank);
  }

  const describe = (ranks: number[], fate: string): string[] => {
    if (ranks.length === 0) return [];
    const [from, to] = [vocabulary.word(ranks[0]), spellings.get(ranks[0]) as Buffer].map(wordText).map(quote);
    return [`Words that the format cannot hold ${fate}: ${formatCount(ranks.length)}, such as ${from} as ${to}.`];
  };
  return {
    ranks: all.filter((rank) => !dropped.has(rank)),
    longest,
    losses: [
      ...describe(respelled, 'are respelled'),
      ...describe([...dropped], 'are left out, their respelling taken'),
    ],
    word: (rank) => spellings.get(rank) ?? vocabulary.word(rank),
  };
}
