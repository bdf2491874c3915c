import { formatCount, quote } from '../errors.js';
import type { MatchOptions } from '../model/match.js';
import type { Model } from '../model/model.js';

/** A word in the wrong case is composed from n-grams, as in fastText, and its vector then means little. */
export function hintAtCase(model: Model, words: readonly string[], options: MatchOptions): void {
  if (options.ignoreCase || options.verbatim) return;
  const vector = new Float32Array(model.dimensions);
  const hints = [...new Set(words)].flatMap((word) => {
    if (model.lookup(word, vector)?.source !== 'subwords') return [];
    const { source, matched = word } = model.require(word, vector, { ignoreCase: true });
    if (source !== 'vocabulary') return [];
    return `${quote(word)} was composed from n-grams; --ignore-case would find ${quote(matched)} in the vocabulary.`;
  });
  const more = hints.length > 1 ? ` The same goes for ${formatCount(hints.length - 1)} more.` : '';
  if (hints.length > 0) console.error(hints[0] + more);
}
