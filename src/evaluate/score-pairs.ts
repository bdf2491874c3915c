import { cosine } from '../model/cosine.js';
import { type Embedder, type EmbedOptions, embeddingAt } from '../model/embedder.js';
import { sharedItems } from './coverage.js';
import type { Lexicon } from './lexicon.js';
import { type Interval, pearson, spearman, spearmanInterval } from './statistics.js';
import type { Pair } from './test-set.js';

const BATCH = 1024;

/** A model's cosine for each pair, where it covers both sides. */
export type Similarities = (number | undefined)[];

export interface PairResult {
  readonly model: string;
  /** null if the scores or the similarities are all alike. */
  readonly spearman: number | null;
  /** 95% confidence, for `spearman`. */
  readonly interval: Interval | null;
  readonly pearson: number | null;
  readonly coverage: number;
}

export function wordSimilarities(lexicon: Lexicon, pairs: readonly Pair[]): Similarities {
  return pairs.map(({ first, second }) => {
    const [a, b] = [lexicon.vector(first), lexicon.vector(second)];
    return a && b && cosine(a, b);
  });
}

export async function sentenceSimilarities(
  embedder: Embedder,
  pairs: readonly Pair[],
  options: EmbedOptions,
): Promise<Similarities> {
  const similarities: Similarities = [];
  for (let start = 0; start < pairs.length; start += BATCH) {
    const texts = pairs.slice(start, start + BATCH).flatMap(({ first, second }) => [first, second]);
    const embeddings = await embedder.embed(texts, options);
    const empty = new Set(embeddings.empty);
    for (let at = 0; at < texts.length; at += 2) {
      const covered = !empty.has(at) && !empty.has(at + 1);
      similarities.push(covered ? cosine(embeddingAt(embeddings, at), embeddingAt(embeddings, at + 1)) : undefined);
    }
  }
  return similarities;
}

export function scorePairs(
  names: readonly string[],
  similarities: readonly Similarities[],
  pairs: readonly Pair[],
): { scored: number; results: PairResult[] } {
  const covered = similarities.map((values) => values.map((value) => value !== undefined));
  const { shared, coverage } = sharedItems(names, covered, 2);
  const gold = shared.map((item) => pairs[item].score);
  const results = names.map((model, index) => {
    const given = shared.map((item) => similarities[index][item] as number);
    const correlation = spearman(gold, given);
    const interval = spearmanInterval(correlation, shared.length);
    return { model, spearman: correlation, interval, pearson: pearson(gold, given), coverage: coverage[index] };
  });
  return { scored: shared.length, results };
}
