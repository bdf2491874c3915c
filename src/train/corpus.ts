import { setImmediate as nextTurn } from 'node:timers/promises';
import { formatCount, WordwellError } from '../errors.js';
import { readCorpus } from '../formats/datasets/records.js';
import type { ModelFacts } from '../formats/model-rows.js';
import { Vocabulary } from '../formats/vocabulary.js';
import type { JobOptions } from '../progress.js';
import { lowerCase } from '../text/casing.js';
import { languageCode, languageOfWords } from '../text/language.js';
import type { SpillFile } from './spill-file.js';
import { LINE_BREAK, MAX_WORD_BYTES, TokenCounter } from './token-counter.js';
import { WordTable } from './word-table.js';

const LANGUAGE_SAMPLE = 300;
const BATCH_CHARACTERS = 1 << 16;
const CHUNK_IDS = 1 << 20;
const DROPPED = -2;

export interface CorpusOptions extends JobOptions {
  readonly minCount: number;
  /** Keep only this many of the most frequent words. */
  readonly maxWords?: number;
  /** Decides how `I` is lower-cased. Turkish and English are recognised without it. */
  readonly language?: string;
  readonly keepCase?: boolean;
  /** Split at white space only, and change nothing. */
  readonly pretokenized?: boolean;
  /** The column or key that holds the text in a CSV or JSON Lines file. */
  readonly column?: string;
}

/** A text, read once and kept as numbers. */
export interface Corpus {
  readonly vocabulary: Vocabulary;
  readonly counts: Float64Array;
  /** The rank of each token that is in the vocabulary, and `LINE_BREAK`s, as 32-bit integers. */
  readonly ids: SpillFile;
  readonly facts: Pick<ModelFacts, 'language' | 'lowercase' | 'notes'> & { readonly tokens: number };
}

export async function encodeCorpus(paths: readonly string[], ids: SpillFile, options: CorpusOptions): Promise<Corpus> {
  const given = options.language === undefined ? undefined : languageCode(options.language);
  const counter = new TokenCounter(options.pretokenized ?? false);
  for await (const lines of readBatches(paths, options)) ids.append(counter.encode(lines));

  // Case is folded last, because by then the words have shown their language.
  const language = given ?? guessLanguage(counter);
  const lowercase = !options.pretokenized && !options.keepCase;
  const { words, counts, wordOfToken } = mergeTokens(counter, lowercase, language);
  const ranked = byFallingCount(counts, options.minCount).subarray(0, options.maxWords);
  const tokens = counts.reduce((sum, count) => sum + count, 0);
  if (ranked.length === 0) throw noVocabulary(paths, counts, tokens, options.minCount);

  const rankOfWord = new Int32Array(counts.length).fill(DROPPED);
  for (let rank = 0; rank < ranked.length; rank++) rankOfWord[ranked[rank]] = rank;
  const rankOfToken = wordOfToken.map((word) => rankOfWord[word]);
  if (!(await renumber(ids, rankOfToken, options.signal))) {
    const problem = `No line of ${paths.join(', ')} has two words that occur ${options.minCount} times or more`;
    throw new WordwellError('invalid_data', `${problem}. Training needs running text, not a word list.`);
  }
  const overlong = `Tokens of over ${formatCount(MAX_WORD_BYTES)} bytes were left out: ${formatCount(counter.overlong)}.`;
  return {
    vocabulary: Vocabulary.from(Array.from(ranked, (word) => words.word(word))),
    counts: Float64Array.from(ranked, (word) => counts[word]),
    ids,
    facts: { tokens, language, lowercase, notes: counter.overlong > 0 ? [overlong] : [] },
  };
}

async function* readBatches(paths: readonly string[], options: CorpusOptions): AsyncGenerator<string[]> {
  let batch: string[] = [];
  let length = 0;
  for (const path of paths) {
    for await (const text of readCorpus(path, options)) {
      batch.push(text);
      length += text.length;
      if (length < BATCH_CHARACTERS) continue;
      yield batch;
      batch = [];
      length = 0;
    }
  }
  yield batch;
}

function guessLanguage({ tokens, counts }: TokenCounter): string | undefined {
  const least = counts.slice(0, tokens.size).sort().at(-LANGUAGE_SAMPLE) ?? 1;
  const frequent = byFallingCount(counts, least).subarray(0, LANGUAGE_SAMPLE);
  return languageOfWords(Array.from(frequent, (token) => tokens.word(token).toString().toLowerCase()));
}

function mergeTokens(
  { tokens, counts: tokenCounts }: TokenCounter,
  lowercase: boolean,
  language: string | undefined,
): { words: WordTable; counts: Float64Array; wordOfToken: Int32Array } {
  const words = new WordTable();
  const counts = new Float64Array(tokens.size);
  const wordOfToken = new Int32Array(tokens.size);
  const mayChange = (byte: number): boolean => byte >= 0x80 || (byte >= 0x41 && byte <= 0x5a);
  for (let token = 0; token < tokens.size; token++) {
    const bytes = tokens.word(token);
    const word = lowercase && bytes.some(mayChange) ? Buffer.from(lowerCase(bytes.toString(), language)) : bytes;
    wordOfToken[token] = words.idOf(word);
    counts[wordOfToken[token]] += tokenCounts[token];
  }
  return { words, counts: counts.subarray(0, words.size), wordOfToken };
}

/** The ids whose count is at least `least`; of equals, the one met first comes first. */
function byFallingCount(counts: Float64Array, least: number): Uint32Array {
  const ids: number[] = [];
  for (let id = 0; id < counts.length; id++) if (counts[id] >= least) ids.push(id);
  return Uint32Array.from(ids.sort((a, b) => counts[b] - counts[a]));
}

/** Rewrites the file with ranks, less rare words and empty lines. Returns whether any word has a neighbour left. */
async function renumber(ids: SpillFile, ranks: Int32Array, signal: AbortSignal | undefined): Promise<boolean> {
  const total = ids.size / 4;
  const buffer = new Int32Array(Math.min(CHUNK_IDS, total));
  let previous = LINE_BREAK;
  let paired = false;
  ids.size = 0;
  for (let start = 0; start < total; start += CHUNK_IDS) {
    const chunk = buffer.subarray(0, total - start);
    ids.read(4 * start, chunk);
    let kept = 0;
    for (let at = 0; at < chunk.length; at++) {
      const rank = chunk[at] === LINE_BREAK ? LINE_BREAK : ranks[chunk[at]];
      if (rank === DROPPED || (rank === LINE_BREAK && previous === LINE_BREAK)) continue;
      paired ||= rank !== LINE_BREAK && previous !== LINE_BREAK;
      chunk[kept++] = rank;
      previous = rank;
    }
    ids.append(chunk.subarray(0, kept));
    await nextTurn(undefined, { signal });
  }
  return paired;
}

function noVocabulary(paths: readonly string[], counts: Float64Array, tokens: number, minCount: number): WordwellError {
  if (tokens === 0) return new WordwellError('invalid_data', `There are no words in ${paths.join(', ')}.`);
  const most = counts.reduce((highest, count) => Math.max(highest, count));
  const found = `of ${formatCount(tokens)} tokens, the most frequent has a count of ${formatCount(most)}`;
  const problem = `No word reaches the minimum count of ${formatCount(minCount)}: ${found}.`;
  return new WordwellError('invalid_data', `${problem} Lower --min-count or add text.`);
}
