import type { MatchOptions } from './match.js';
import type { Found, Model } from './model.js';

/** Where a word's vector comes from, if it has one. A word that is known as given costs one read. */
export function sourceOf(model: Model, word: string, options: MatchOptions): Found['source'] | undefined {
  if (model.store.entry(Buffer.from(word))) return 'vocabulary';
  return model.lookup(word, new Float32Array(model.dimensions), options)?.source;
}
