// The words and texts that a fidelity report is measured on. They are drawn the same way for every child of a parent.
import { seededRandom } from '../kernels/random.js';
import type { Store } from '../store/store.js';
import { wordText } from '../text/word-text.js';
import type { Probe } from './agreement.js';

const WORDS = 2000;
const QUERIES = 200;
const TEXT_WORDS = 10;
const MIN_MISSPELT_LENGTH = 5;
/** Counts are read at ranks this far apart, and taken to be level in between. */
const BAND_RATIO = 1.02;

/** The parent's words as often as they occur, and texts strung together from those. */
export function generalProbe(parent: Store): Required<Probe> & { readonly words: readonly Uint8Array[] } {
  const { vocabulary } = parent;
  const bands: { start: number; end: number; below: number }[] = [];
  let total = 0;
  for (let start = 0, end = 0; start < vocabulary.size; start = end) {
    end = Math.min(Math.max(start + 1, Math.floor(BAND_RATIO * start)), vocabulary.size);
    bands.push({ start, end, below: total });
    total += (end - start) * (parent.entry(vocabulary.word(Math.floor((start + end) / 2)))?.count ?? 1);
  }
  const random = seededRandom(1);
  const words = Array.from({ length: WORDS }, () => {
    const drawn = random() * total;
    const { start, end } = bands.findLast(({ below }) => below <= drawn) ?? bands[0];
    return vocabulary.word(start + Math.floor(random() * (end - start)));
  });
  const texts = Array.from({ length: WORDS / TEXT_WORDS }, (_, at) =>
    words
      .slice(at * TEXT_WORDS, (at + 1) * TEXT_WORDS)
      .map(wordText)
      .join(' '),
  );
  return { words, texts, queries: QUERIES };
}

/** The parent's words, rare and frequent alike. */
export function vocabularyProbe({ vocabulary }: Store): Probe {
  const random = seededRandom(2);
  const words = Array.from({ length: WORDS }, () => vocabulary.word(Math.floor(random() * vocabulary.size)));
  return { words, queries: QUERIES };
}

/** Words with one letter left out, where that makes a word that the parent does not know. */
export function misspeltProbe(parent: Store, words: readonly Uint8Array[]): Probe {
  const random = seededRandom(3);
  const misspelt = words
    .map((word) => [...wordText(word)])
    .filter((letters) => letters.length >= MIN_MISSPELT_LENGTH)
    .map((letters) => letters.toSpliced(Math.floor(random() * letters.length), 1).join(''));
  return { words: misspelt.filter((word) => !parent.entry(Buffer.from(word))) };
}
