import { quote, WordwellError } from '../errors.js';
import { Pacer } from '../kernels/pacer.js';
import { cosine } from './cosine.js';
import { type COMPARISONS, type Embedder, type EmbedOptions, embeddingAt } from './embedder.js';
import type { MatchOptions } from './match.js';
import { Model } from './model.js';

export type Comparison = (typeof COMPARISONS)[number];

export interface CompareOptions extends MatchOptions, EmbedOptions {
  /** By default a pair is texts if either side has a space between words and is not itself in the vocabulary. */
  readonly as?: Comparison;
}

/** What a model can be asked. An encoder has no words. */
export interface Comparer {
  readonly name: string;
  readonly words?: Model;
  readonly embedder: Embedder;
}

type Pair = readonly string[];

const comparerOf = (model: Model | Comparer): Comparer =>
  model instanceof Model ? { name: model.name, words: model, embedder: model } : model;

export function comparisonOf({ name, words }: Comparer, pair: Pair, options: CompareOptions): Comparison {
  if (!words && options.as === 'words') throw new WordwellError('unsupported', `${name} can compare only texts.`);
  if (options.as) return options.as;
  if (!words || options.pooling) return 'texts';
  const isText = (side: string): boolean => /[\t-\r ]/.test(side.trim()) && !words.store.entry(Buffer.from(side));
  return !options.verbatim && pair.some(isText) ? 'texts' : 'words';
}

/** The cosine of two words or two texts. A side with no vector is an `unknown_word` error. */
export async function similarity(asked: Model | Comparer, pair: Pair, options: CompareOptions = {}): Promise<number> {
  const model = comparerOf(asked);
  if (comparisonOf(model, pair, options) === 'words' && model.words) {
    return model.words.similarity(pair[0], pair[1], options);
  }
  const embeddings = await model.embedder.embed(pair, options);
  if (embeddings.empty.length === 0) return cosine(embeddingAt(embeddings, 0), embeddingAt(embeddings, 1));
  throw new WordwellError(
    'unknown_word',
    `${model.name} has a vector for no word of ${quote(pair[embeddings.empty[0]])}.`,
  );
}

/** The same for many pairs, with null where a side has no vector. */
export async function similarities(
  asked: Model | Comparer,
  pairs: readonly Pair[],
  options: CompareOptions = {},
): Promise<(number | null)[]> {
  const model = comparerOf(asked);
  const pacer = new Pacer(options.signal);
  const results: (number | null)[] = [];
  for (const pair of pairs) {
    if (pacer.due) await pacer.pause();
    if (comparisonOf(model, pair, options) === 'words' && model.words) {
      const [a, b] = model.words.vectors(pair, options);
      results.push(a.vector && b.vector && cosine(a.vector, b.vector));
    } else {
      const embeddings = await model.embedder.embed(pair, options);
      results.push(embeddings.empty.length > 0 ? null : cosine(embeddingAt(embeddings, 0), embeddingAt(embeddings, 1)));
    }
  }
  return results;
}
