// A segment's inverted index, as a hash table with one LMDB value for each page of terms. A page is 32-bit words:
// the number of terms, then each term's two hash words and the end of its postings, then the postings.
import { tokenize } from '../text/tokenize.js';
import { termsOf } from './terms.js';

/** A posting is a row with, below it, how often the term occurs there. */
export const COUNT_BITS = 16;
export const COUNT_MASK = 2 ** COUNT_BITS - 1;
const ENTRY_WORDS = 3;
const PAGE_WORDS = 512;

/** 64 bits stand for a term: among ten million terms, the odds that any two collide are 1 in 370,000. */
export type TermHash = readonly [number, number];

export function hashTerm(term: string): TermHash {
  let [low, high] = [0x811c9dc5, term.length];
  for (let at = 0; at < term.length; at++) {
    low = Math.imul(low ^ term.charCodeAt(at), 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ term.charCodeAt(at), 0x85ebca6b);
    high ^= high >>> 13;
  }
  return [low >>> 0, high >>> 0];
}

export const pageOf = (hash: TermHash, pages: number): number => hash[0] % pages;

export interface Inverted {
  readonly pages: Uint32Array[];
  /** How many words each text has. */
  readonly lengths: Int32Array;
}

export function invert(texts: readonly string[], language: string | null): Inverted {
  const byTerm = new Map<string, number[]>();
  const byToken = new Map<string, number[][]>();
  const listOf = (term: string): number[] => byTerm.get(term) ?? (byTerm.set(term, []).get(term) as number[]);
  const lengths = new Int32Array(texts.length);
  for (let row = 0; row < texts.length; row++) {
    for (const token of tokenize(texts[row])) {
      let lists = byToken.get(token);
      if (!lists) {
        lists = termsOf(token, language).map(listOf);
        byToken.set(token, lists);
      }
      if (lists.length > 0) lengths[row]++;
      for (const list of lists) {
        const last = list.length - 1;
        if (last < 0 || list[last] >> COUNT_BITS !== row) list.push((row << COUNT_BITS) | 1);
        else if ((list[last] & COUNT_MASK) < COUNT_MASK) list[last]++;
      }
    }
  }
  return { pages: paginate(byTerm), lengths };
}

function paginate(byTerm: ReadonlyMap<string, number[]>): Uint32Array[] {
  const wordsIn = (lists: number[][]): number => lists.reduce((sum, list) => sum + ENTRY_WORDS + list.length, 1);
  const count = Math.ceil(wordsIn([...byTerm.values()]) / PAGE_WORDS);
  const pages = Array.from({ length: count }, () => ({ hashes: [] as TermHash[], lists: [] as number[][] }));
  for (const [term, list] of byTerm) {
    const hash = hashTerm(term);
    const page = pages[pageOf(hash, count)];
    page.hashes.push(hash);
    page.lists.push(list);
  }
  return pages.map(({ hashes, lists }) => {
    const words = new Uint32Array(wordsIn(lists));
    let end = 1 + ENTRY_WORDS * lists.length;
    words[0] = lists.length;
    for (let term = 0, at = 1; term < lists.length; term++) {
      for (const posting of lists[term]) words[end++] = posting;
      words[at++] = hashes[term][0];
      words[at++] = hashes[term][1];
      words[at++] = end;
    }
    return words;
  });
}

/** A copy of a term's postings, in row order. */
export function findPostings(page: Uint8Array, hash: TermHash): Uint32Array | undefined {
  const words = new Uint32Array(page.buffer, page.byteOffset, page.length / 4);
  const entriesEnd = 1 + ENTRY_WORDS * words[0];
  for (let at = 1, start = entriesEnd; at < entriesEnd; start = words[at + 2], at += ENTRY_WORDS) {
    if (words[at] === hash[0] && words[at + 1] === hash[1]) return words.slice(start, words[at + 2]);
  }
  return undefined;
}
