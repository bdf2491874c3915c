import { formatBytes, quote, WordwellError } from '../errors.js';
import { displayName, readText } from '../formats/datasets/decode.js';
import { recordError } from '../formats/datasets/fields.js';
import { DECIMAL } from '../kernels/float-parser.js';
import { type Pair, readPairs } from './read-pairs.js';

export type { Pair } from './read-pairs.js';

/** A test set is held in memory. The largest published ones are a few megabytes. */
const MAX_CHARACTERS = 200e6;
const HEAD_LINES = 50;
const SECTION = /^"?:/;

/** The question's a is to b as its c is to the answer. */
export interface Analogy {
  readonly section: string;
  readonly question: readonly [a: string, b: string, c: string];
  readonly answer: string;
}

export type TestSet =
  | { readonly task: 'analogies'; readonly items: Analogy[] }
  | { readonly task: 'word-pairs' | 'sentence-pairs'; readonly items: Pair[] };

export interface TestSetOptions {
  /** The column that holds the human score, in a table with several. */
  readonly scoreColumn?: string;
  /** Skip lines that cannot be read, as gensim does, where otherwise they are refused. */
  readonly gensim?: boolean;
}

/** Reads analogies, word pairs or sentence pairs, and tells which from the content. */
export async function readTestSet(path: string, options: TestSetOptions = {}): Promise<TestSet> {
  const lines = await readAllLines(path);
  const head = lines.filter((line) => !isSkipped(line)).slice(0, HEAD_LINES);
  const set: TestSet =
    head.filter((line) => SECTION.test(line) || isAnalogy(line)).length > head.length / 2
      ? { task: 'analogies', items: readAnalogies(path, lines, options) }
      : await readPairs(path, lines, options);
  if (set.items.length > 0) return set;
  const wanted = 'two words or sentences and a score, or the four words of an analogy';
  throw new WordwellError('invalid_data', `${displayName(path)} holds no test items. Each line needs ${wanted}.`);
}

async function readAllLines(path: string): Promise<string[]> {
  let text = '';
  for await (const piece of readText(path)) {
    text += piece;
    if (text.length <= MAX_CHARACTERS) continue;
    const limit = `the limit of ${formatBytes(MAX_CHARACTERS)} for a test set`;
    throw new WordwellError('limit_exceeded', `${displayName(path)} is past ${limit}. Take a sample of it.`);
  }
  return text.split('\n').map((line) => line.trim());
}

const wordsOf = (line: string): string[] => line.match(/[^\s,;"]+/g) ?? [];

const isSkipped = (line: string): boolean => line.startsWith('#') || wordsOf(line).length === 0;

function isAnalogy(line: string): boolean {
  const words = wordsOf(line);
  return words.length === 4 && !words.some((word) => DECIMAL.test(word));
}

/** word2vec's layout: `: name` opens a section, and each other line is four words. */
function readAnalogies(path: string, lines: string[], { gensim }: TestSetOptions): Analogy[] {
  const analogies: Analogy[] = [];
  let section = 'all';
  for (const [index, line] of lines.entries()) {
    if (isSkipped(line)) continue;
    const spaced = line.split(/[ \t]+/);
    // Commas part the words only where spaces do not, since a word may hold one.
    const words = spaced.length === 4 && !/[,;"]$/.test(spaced[0]) ? spaced : wordsOf(line);
    if (SECTION.test(line)) section = line.replace(/^"?:[\s,;"]*|[\s,;"]+$/g, '');
    else if (words.length === 4)
      analogies.push({ section, question: [words[0], words[1], words[2]], answer: words[3] });
    // Whatever stands above the first section or question is a title.
    else if (!gensim && (analogies.length > 0 || section !== 'all')) {
      throw recordError(path, index + 1, `an analogy is four words, but ${quote(line)} has ${words.length}.`);
    }
  }
  return analogies;
}
