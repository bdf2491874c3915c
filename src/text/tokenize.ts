import { normalize } from './normalize.js';

const SPACE = 1;
const LETTER = 2;
const DIGIT = 3;
/** Belongs to the character before it: an accent, a joiner, an emoji's skin tone. */
const MARK = 4;
/** A letter of a script that is written without spaces. */
const UNSPACED = 5;
const SYMBOL = 6;

const KIND_PATTERNS: readonly (readonly [number, RegExp])[] = [
  [MARK, /[\p{M}\p{Emoji_Modifier}]|\u200c|\u200d/u],
  [SPACE, /[\p{Z}\p{Cc}\p{Cf}\p{Cs}\ufffd]/u],
  [DIGIT, /\p{Nd}/u],
  [UNSPACED, /(?=[\p{L}\p{N}])[\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u],
  [LETTER, /[\p{L}\p{N}_]/u],
];

const APOSTROPHE = 0x27;
const COMMA = 0x2c;
const PERIOD = 0x2e;
const JOINER = 0x200d;
/** `Intl.Segmenter` copies its whole input for every segment, so it gets short pieces. */
const MAX_UNSPACED_RUN = 512;

/** Filled as characters are met: a table look-up is several times faster than a Unicode property test. */
const kinds = new Uint8Array(0x110000);
let segmenter: Intl.Segmenter | undefined;

/**
 * Cuts a text into words, numbers and single punctuation marks, in NFC and with case kept. An apostrophe stands alone
 * (`İstanbul'da` gives `İstanbul`, `'`, `da`) except in `don't`. No token spans or depends on white space, so cutting
 * a text at a space never changes its tokens.
 */
export function tokenize(raw: string): string[] {
  const text = clean(raw);
  const tokens: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    const kind = kindAt(text, start);
    if (kind === SPACE || kind === MARK) {
      end = next(text, start);
    } else if (kind === UNSPACED) {
      end = unspacedEnd(text, start);
      segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
      for (const { segment } of segmenter.segment(text.slice(start, end))) tokens.push(segment);
    } else {
      end = kind === SYMBOL ? symbolEnd(text, start) : wordEnd(text, start);
      tokens.push(text.slice(start, end));
    }
  }
  return tokens;
}

/** Whether a token is a word or a number, and not punctuation, a symbol or an emoji. */
export function isWord(token: string): boolean {
  const kind = kindAt(token, 0);
  return kind === LETTER || kind === DIGIT || kind === UNSPACED;
}

function clean(text: string): string {
  if (!/[\u0300-\uffff\u00ad\u00b4\u02bc]/.test(text)) return text;
  // Soft hyphens and word joiners are invisible.
  return normalize(text.replace(/[\u00ad\u2060]/g, '').replace(/[‘’ʼ´]/g, "'"));
}

function kindAt(text: string, at: number): number {
  if (at >= text.length) return SPACE;
  const code = text.codePointAt(at) as number;
  return kinds[code] || learnKind(code);
}

function learnKind(code: number): number {
  const character = String.fromCodePoint(code);
  kinds[code] = KIND_PATTERNS.find(([, pattern]) => pattern.test(character))?.[0] ?? SYMBOL;
  return kinds[code];
}

function next(text: string, at: number): number {
  return at + ((text.codePointAt(at) as number) > 0xffff ? 2 : 1);
}

function wordEnd(text: string, start: number): number {
  let at = start;
  while (at < text.length) {
    const code = text.codePointAt(at) as number;
    const kind = kinds[code] || learnKind(code);
    if (kind === LETTER || kind === DIGIT || kind === MARK) at += code > 0xffff ? 2 : 1;
    else if (kind === SYMBOL && staysInWord(text, at, code)) at++;
    else break;
  }
  return at;
}

/** The separators in `3.14` and `1,000`, and the apostrophe in `don't`, whose `don` would be another word. */
function staysInWord(text: string, at: number, code: number): boolean {
  if (code === PERIOD || code === COMMA) return kindAt(text, at - 1) === DIGIT && kindAt(text, at + 1) === DIGIT;
  return code === APOSTROPHE && /^n't$/i.test(text.slice(at - 1, at + 2)) && kindAt(text, at + 2) !== LETTER;
}

function symbolEnd(text: string, start: number): number {
  let at = next(text, start);
  for (;;) {
    const kind = kindAt(text, at);
    if (kind !== MARK && !(kind === SYMBOL && text.charCodeAt(at - 1) === JOINER)) return at;
    at = next(text, at);
  }
}

function unspacedEnd(text: string, start: number): number {
  let at = start;
  for (;;) {
    const kind = kindAt(text, at);
    if (at - start >= MAX_UNSPACED_RUN || (kind !== UNSPACED && kind !== MARK)) return at;
    at = next(text, at);
  }
}
