/** How a word is cut into character n-grams and hashed, in fastText's terms. */
export interface NgramSettings {
  readonly minn: number;
  /** 0 means no character n-grams, whatever `bucket` is. */
  readonly maxn: number;
  readonly bucket: number;
  /** True if a bucket without a row is a row of zeros, which counts in a mean. Otherwise it was pruned, and does not. */
  readonly sparse?: boolean;
  /** Before 2017, fastText cut `</s>` into n-grams like any other word. */
  readonly splitsEndOfSentence?: boolean;
}

export const END_OF_SENTENCE = Buffer.from('</s>');

const FNV_OFFSET = 2166136261 | 0;
const FNV_PRIME = 16777619;
const OPEN = 0x3c;
const CLOSE = 0x3e;

/** One step of FNV-1a. fastText sign-extends the byte, so every published model depends on that slip. */
const mix = (hash: number, byte: number): number => Math.imul(hash ^ ((byte << 24) >> 24), FNV_PRIME);

const continuesCharacter = (byte: number): boolean => (byte & 0xc0) === 0x80;

/** fastText's hash of a token, as an unsigned 32-bit number. */
export function hashBytes(bytes: Uint8Array, start = 0, end = bytes.length): number {
  let hash = FNV_OFFSET;
  for (let at = start; at < end; at++) hash = mix(hash, bytes[at]);
  return hash >>> 0;
}

/**
 * Visits a word's n-grams in fastText's order, repeats included. `start` and `end` are byte positions in the word
 * wrapped in `<` and `>`.
 */
export function forEachNgram(
  word: Uint8Array,
  { minn, maxn, bucket, splitsEndOfSentence }: NgramSettings,
  visit: (bucket: number, start: number, end: number) => void,
): void {
  if (maxn === 0 || bucket === 0 || (word.length === 4 && !splitsEndOfSentence && END_OF_SENTENCE.equals(word))) return;
  const length = word.length + 2;
  const byteAt = (at: number): number => (at === 0 ? OPEN : at === length - 1 ? CLOSE : word[at - 1]);
  for (let start = 0; start < length; start++) {
    if (continuesCharacter(byteAt(start))) continue;
    let hash = FNV_OFFSET;
    for (let end = start, characters = 1; end < length && characters <= maxn; characters++) {
      do hash = mix(hash, byteAt(end++));
      while (end < length && continuesCharacter(byteAt(end)));
      const loneBracket = characters === 1 && (start === 0 || end === length);
      // With both sides unsigned, V8 divides integers and not floats.
      if (characters >= minn && !loneBracket) visit((hash >>> 0) % (bucket >>> 0), start, end);
    }
  }
}

/** A word's n-grams as text, for showing to people. */
export function listNgrams(word: Uint8Array, settings: NgramSettings): { ngram: string; bucket: number }[] {
  const wrapped = Buffer.from([OPEN, ...word, CLOSE]);
  const ngrams: { ngram: string; bucket: number }[] = [];
  forEachNgram(word, settings, (bucket, start, end) => {
    ngrams.push({ ngram: wrapped.toString('utf8', start, end), bucket });
  });
  return ngrams;
}
