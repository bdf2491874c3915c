import type { Store } from '../store/store.js';
import { lowerCase, titleCase } from '../text/casing.js';
import { normalize } from '../text/normalize.js';
import { composerOf } from './composer.js';

/** A word as text, or as bytes for the vocabulary entries that are not UTF-8. */
export type Word = string | Uint8Array;

export interface MatchOptions {
  /** Use the word's bytes as given and nothing else, exactly as fastText does. */
  readonly verbatim?: boolean;
  /** Try lower and title case before composing the word from n-grams. */
  readonly ignoreCase?: boolean;
}

export interface Match {
  readonly source: 'vocabulary' | 'subwords';
  /** The form that was used, if it is not the word as given. */
  readonly matched?: string;
  /** The bytes of the form that was used. */
  readonly bytes: Uint8Array;
  /** −1 outside the vocabulary. */
  readonly rank: number;
  /** 0 outside the vocabulary. */
  readonly count: number;
}

/**
 * Finds the vector for a user's word and writes it to `into`. Classifiers are trained on fastText's own vectors, so
 * where a model has n-grams a change of case is tried only on request: `Paris` is composed even if `paris` is known.
 */
export function matchWord(store: Store, word: Word, into: Float32Array, options: MatchOptions = {}): Match | undefined {
  let bytes = typeof word === 'string' ? Buffer.from(word) : word;
  const entry = store.vector(bytes, into);
  if (entry) return { source: 'vocabulary', matched: undefined, bytes, rank: entry.rank, count: entry.count };

  let matched: string | undefined;
  if (typeof word === 'string' && !options.verbatim) {
    const { language, lowercase } = store.manifest.facts;
    const normal = lowercase ? lowerCase(normalize(word), language) : normalize(word);
    const triesCase = options.ignoreCase || !store.buckets?.maxn;
    for (const form of triesCase ? [normal, ...caseVariants(normal, language)] : [normal]) {
      if (form === word) continue;
      const formBytes = Buffer.from(form);
      const found = store.vector(formBytes, into);
      if (found) return { source: 'vocabulary', matched: form, bytes: formBytes, rank: found.rank, count: found.count };
    }
    if (normal !== word) [matched, bytes] = [normal, Buffer.from(normal)];
  }
  return composerOf(store)(bytes, into) ? { source: 'subwords', matched, bytes, rank: -1, count: 0 } : undefined;
}

function caseVariants(word: string, language: string | undefined): string[] {
  return [lowerCase(word, language), titleCase(word, language)];
}
