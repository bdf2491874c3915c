import type { Model } from '../model/model.js';
import { lowerCase } from '../text/casing.js';
import { normalize } from '../text/normalize.js';
import { wordText } from '../text/word-text.js';

/** gensim's default, which most published analogy scores use. */
export const DEFAULT_RESTRICT = 300_000;

export interface WordRules {
  /** Follow gensim: no subwords, case ignored by upper-casing, and no word past `restrict` known at all. */
  readonly gensim?: boolean;
  /** Whether unknown words are composed from n-grams. True by default. */
  readonly subwords?: boolean;
  readonly caseSensitive?: boolean;
  /** How many of the most frequent words can be the answer to an analogy. */
  readonly restrict?: number;
}

/** A model's words as an evaluation sees them. */
export class Lexicon {
  /** How many words can be an answer. */
  readonly size: number;
  readonly #vectors = new Map<string, Float32Array | undefined>();
  #ranks?: Map<string, number[]>;

  constructor(
    readonly model: Model,
    readonly rules: WordRules,
  ) {
    this.size = Math.min(rules.restrict ?? DEFAULT_RESTRICT, model.store.manifest.words);
  }

  /** The same array each time, or undefined if the model does not cover the word. */
  vector(word: string): Float32Array | undefined {
    if (!this.#vectors.has(word)) this.#vectors.set(word, this.#find(word));
    return this.#vectors.get(word);
  }

  /** The ranks of the possible answers that count as this word, most frequent first. */
  variants(word: string): readonly number[] {
    this.#ranks ??= this.#groupRanks();
    return this.#ranks.get(this.#fold(word)) ?? [];
  }

  #find(word: string): Float32Array | undefined {
    const { gensim, subwords = true, caseSensitive } = this.rules;
    const vector = new Float32Array(this.model.dimensions);
    if (gensim) {
      const [rank] = this.variants(word);
      if (rank === undefined) return undefined;
      this.model.store.vectorAt(rank, vector);
      return vector;
    }
    const match = this.model.lookup(word, vector, caseSensitive ? { verbatim: true } : { ignoreCase: true });
    return match && (subwords || match.source === 'vocabulary') ? vector : undefined;
  }

  /** Upper-casing, as gensim does, makes one word of Turkish `kır` and `kir`. */
  #fold(word: string): string {
    if (this.rules.caseSensitive) return word;
    return this.rules.gensim ? word.toUpperCase() : lowerCase(normalize(word), this.model.language);
  }

  #groupRanks(): Map<string, number[]> {
    const groups = new Map<string, number[]>();
    const { vocabulary } = this.model.store;
    for (let rank = 0; rank < this.size; rank++) {
      const form = this.#fold(wordText(vocabulary.word(rank)));
      const group = groups.get(form);
      if (group) group.push(rank);
      else groups.set(form, [rank]);
    }
    return groups;
  }
}
