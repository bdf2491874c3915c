import { stem } from 'porter2';
import { normalize } from '../text/normalize.js';
import { isWord, tokenize } from '../text/tokenize.js';

const TURKISH_STEM_LETTERS = 5;

/** Words that ask or connect. A document's are indexed, and a query's are dropped unless it has no others. */
const STOP_WORDS: Readonly<Record<string, string>> = {
  en:
    'a an the of in on at to for from by with as and or is are was were be been do does did has have had it its ' +
    'this that these those there s what which who whom whose when where why how can could would should',
  tr: 've ile bir bu da de ki mi mu icin ne neden nedir neydi neyi nasil nerede kac kim kimdir hangi hangisi',
};

const stopWords = new Map(Object.entries(STOP_WORDS).map(([language, words]) => [language, new Set(words.split(' '))]));

const primary = (language: string | null): string => language?.split('-')[0] ?? '';

/** Drops case and the accents of Latin letters, so that `IŞIK`, `ışık` and `isik` meet. */
function fold(word: string): string {
  if (!/[^\0-\x7f]/.test(word)) return word.toLowerCase();
  const lower = normalize(word, 'NFKD').toLowerCase().replaceAll('ı', 'i');
  return lower.replace(/([a-z])\p{M}+/gu, '$1');
}

/** The terms that a token is indexed under. Changing them needs a new `FORMAT_VERSION`. */
export function termsOf(token: string, language: string | null): string[] {
  if (!isWord(token)) return [];
  const word = fold(token);
  if (/\d/.test(word)) return [word];
  if (primary(language) === 'en') return [stem(word)];
  if (primary(language) === 'tr') return [word.slice(0, TURKISH_STEM_LETTERS)];
  return [word];
}

/** The distinct terms to look for. */
export function queryTerms(query: string, language: string | null): string[] {
  const words = tokenize(query).filter(isWord);
  const telling = words.filter((word) => !stopWords.get(primary(language))?.has(fold(word)));
  return [...new Set((telling.length > 0 ? telling : words).flatMap((word) => termsOf(word, language)))];
}
