import { quote, WordwellError } from '../errors.js';

/** Words common in one language and rare in the others, so a model's most frequent words give it away. */
const MARKERS: Readonly<Record<string, readonly string[]>> = {
  tr: ['ve', 'bir', 'bu', 'için', 'ile', 'olarak', 'çok', 'daha', 'olan', 'gibi'],
  en: ['the', 'of', 'and', 'that', 'with', 'for', 'is', 'was', 'from', 'by'],
};
const ENOUGH_MARKERS = 4;
const TURKISH_LETTERS = /[ığşİĞŞ]/;
const TURKISH_SHARE = 0.15;

/** Checks a user's language code and gives its usual spelling: `TR` and `tr_TR` become `tr` and `tr-TR`. */
export function languageCode(code: string): string {
  if (!/^[a-z]{2,3}([-_][a-z0-9]{2,8})*$/i.test(code)) {
    throw new WordwellError('invalid_request', `${quote(code)} is not a language code. Give one such as tr or en.`);
  }
  return new Intl.Locale(code.replaceAll('_', '-')).toString();
}

/** The language in a name such as `cc.tr.300` or `wiki.tr`, as fastText's published models are called. */
export function languageOfName(name: string): string | undefined {
  return /^(?:cc|wiki)\.([a-z]{2,3})(?:[.-]|$)/.exec(name)?.[1];
}

/** Tells Turkish and English, and nothing else, from a model's few hundred most frequent words. */
export function languageOfWords(words: readonly string[]): string | undefined {
  const frequent = new Set(words);
  const [best] = Object.entries(MARKERS)
    .map(([language, markers]) => ({ language, found: markers.filter((marker) => frequent.has(marker)).length }))
    .sort((a, b) => b.found - a.found);
  if (best.found >= ENOUGH_MARKERS) return best.language;
  // Word lists have no function words, but Turkish shows in its letters.
  return words.filter((word) => TURKISH_LETTERS.test(word)).length > TURKISH_SHARE * words.length ? 'tr' : undefined;
}
