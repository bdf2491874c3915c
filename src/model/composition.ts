import type { Store } from '../store/store.js';
import { listNgrams } from '../subwords/ngrams.js';
import { dot } from './cosine.js';
import type { Match } from './match.js';

export interface Subword {
  readonly ngram: string;
  readonly bucket: number;
  /** This n-gram's share of the vector, measured along it. 0 if its row was pruned; negative if it pulls away. */
  readonly contribution: number;
}

/** Splits a vector into its n-grams' shares. They sum to 1, less the share of a known word's own row. */
export function composition({ buckets }: Store, match: Pick<Match, 'bytes' | 'rank'>, vector: Float32Array): Subword[] {
  if (!buckets) return [];
  const row = new Float32Array(vector.length);
  const ngrams = listNgrams(match.bytes, buckets);
  const projections = ngrams.map(({ bucket }) => (buckets.read(bucket, row) ? dot(row, vector) : undefined));
  const rows =
    projections.filter((projection) => buckets.sparse || projection !== undefined).length + (match.rank >= 0 ? 1 : 0);
  const whole = rows * dot(vector, vector);
  return ngrams.map((ngram, at) => ({ ...ngram, contribution: whole > 0 ? (projections[at] ?? 0) / whole : 0 }));
}
