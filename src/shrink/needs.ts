import type { Manifest } from '../store/manifest.js';

/** Why a row is wanted. A size limit keeps as many tiers exact as it can hold, from the highest down. */
export const TIER = {
  none: 0,
  /** A frequent word, or an n-gram of a corpus word that has a vector of its own. */
  general: 1,
  /** One of a corpus word's ten nearest. */
  neighbor: 2,
  /** Part of a corpus word's vector. */
  corpus: 3,
} as const;

/** What is asked of each word, by rank, or of each n-gram row, by bucket. */
export class RowNeeds {
  readonly tiers: Uint8Array;
  /** The loss if the row is dropped. */
  readonly worth: Float32Array;
  /** The loss for each unit of cosine that rounding takes from it. */
  readonly weight: Float32Array;

  constructor(rows: number, from?: RowNeeds) {
    this.tiers = from?.tiers.slice() ?? new Uint8Array(rows);
    this.worth = from?.worth.slice() ?? new Float32Array(rows);
    this.weight = from?.weight.slice() ?? new Float32Array(rows);
  }

  add(row: number, tier: number, worth: number, weight: number): void {
    if (tier > this.tiers[row]) this.tiers[row] = tier;
    this.worth[row] += worth;
    this.weight[row] += weight;
  }

  copy(): RowNeeds {
    return new RowNeeds(this.tiers.length, this);
  }
}

/** One of something for each of a store's two tables. */
export interface Tables<Value> {
  readonly words: Value;
  readonly buckets: Value;
}

export type Needs = Tables<RowNeeds>;

/** The needs of no corpus: the most frequent words, and nothing else. */
export function generalNeeds({ words, subwords }: Manifest, generalWords: number): Needs {
  const needs = { words: new RowNeeds(words), buckets: new RowNeeds(subwords?.maxn ? subwords.bucket : 0) };
  needs.words.tiers.fill(TIER.general, 0, generalWords);
  return needs;
}
