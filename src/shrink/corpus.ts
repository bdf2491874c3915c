import { formatCount, WordwellError } from '../errors.js';
import { displayName } from '../formats/datasets/decode.js';
import { readCorpus } from '../formats/datasets/records.js';
import type { JobOptions } from '../progress.js';
import { hashBytes } from '../subwords/ngrams.js';
import { tokenize } from '../text/tokenize.js';
import { WordTable, withRoom } from '../train/word-table.js';

const SAMPLE_TEXTS = 2000;
const MAX_SAMPLE_LENGTH = 2000;
const MAX_HELD_OUT = 1000;
const HELD_OUT_SHARE = 0.1;

/**
 * The words of a corpus, in both senses: the pieces between spaces, which fastText pools, and the tokens that those
 * are cut into, which our own pooling does.
 */
export interface Corpus {
  readonly words: WordTable;
  readonly counts: Float64Array;
  /** The counts that it would have without `heldOut`. */
  readonly trialCounts: Float64Array;
  /** Some of its distinct texts, in no order. */
  readonly sample: readonly string[];
  readonly heldOut: readonly string[];
}

interface Sampled {
  readonly hash: number;
  /** The start of a long text stands for it. */
  readonly bytes: Buffer;
  copies: number;
}

/** Reads each file once, in memory that grows only with the number of distinct words. */
export async function countCorpus(
  paths: readonly string[],
  options: JobOptions & { column?: string },
): Promise<Corpus> {
  const words = new WordTable();
  const sampler = new Sampler();
  let counts: Float64Array = new Float64Array(0);
  const count = (id: number): void => {
    counts = withRoom(counts, id + 1);
    counts[id]++;
  };
  for (const path of paths) {
    for await (const text of readCorpus(path, options)) {
      const bytes = Buffer.from(text);
      forEachPiece(bytes, words, count);
      sampler.offer(bytes);
    }
  }
  if (words.size === 0) {
    const files = `${paths.map(displayName).join(', ')}: ${formatCount(0)} words were found`;
    throw new WordwellError('invalid_data', `${files}. Give a corpus of the texts that the model will meet.`);
  }

  const sample = sampler.lowest();
  const heldOut = sample.slice(0, Math.min(MAX_HELD_OUT, Math.floor(HELD_OUT_SHARE * sampler.distinct)));
  let trialCounts: Float64Array = counts.slice();
  for (const { bytes, copies } of heldOut) {
    forEachPiece(bytes, words, (id) => {
      trialCounts[id] -= copies;
    });
  }
  for (let id = 0, pieces = words.size; id < pieces; id++) {
    const piece = words.word(id).toString();
    for (const token of tokenize(piece).filter((other) => other !== piece)) {
      const tokenId = words.idOf(Buffer.from(token));
      [counts, trialCounts] = [withRoom(counts, tokenId + 1), withRoom(trialCounts, tokenId + 1)];
      counts[tokenId] += counts[id];
      trialCounts[tokenId] += trialCounts[id];
    }
  }
  const texts = (some: Sampled[]): string[] => some.map(({ bytes }) => bytes.toString());
  return { words, counts, trialCounts, sample: texts(sample), heldOut: texts(heldOut) };
}

const isSpace = (byte: number): boolean => byte === 32 || (byte >= 9 && byte <= 13);

function forEachPiece(text: Buffer, words: WordTable, visit: (id: number) => void): void {
  for (let start = 0, at = 0; at <= text.length; at++) {
    if (at < text.length && !isSpace(text[at])) continue;
    if (at > start) visit(words.idOf(text, start, at));
    start = at + 1;
  }
}

/** Keeps the texts with the lowest hashes, so that the sample ignores their order and a text's copies stay together. */
class Sampler {
  #texts = new Map<number, Sampled>();
  #ceiling = 2 ** 32;

  /** An estimate, once texts have been let go. */
  get distinct(): number {
    return (this.#texts.size * 2 ** 32) / this.#ceiling;
  }

  offer(text: Buffer): void {
    const end = text.length > MAX_SAMPLE_LENGTH ? text.lastIndexOf(32, MAX_SAMPLE_LENGTH) : text.length;
    const hash = Math.imul(hashBytes(text, 0, end), 0x9e3779b1) >>> 0;
    if (end <= 0 || hash > this.#ceiling) return;
    const start = text.subarray(0, end);
    const known = this.#texts.get(hash);
    if (known) known.copies += Number(known.bytes.equals(start));
    else this.#texts.set(hash, { hash, bytes: Buffer.from(start), copies: 1 });
    if (this.#texts.size < 2 * SAMPLE_TEXTS) return;
    const lowest = this.lowest();
    this.#texts = new Map(lowest.map((sampled) => [sampled.hash, sampled]));
    this.#ceiling = lowest[lowest.length - 1].hash;
  }

  lowest(): Sampled[] {
    return [...this.#texts.values()].sort((a, b) => a.hash - b.hash).slice(0, SAMPLE_TEXTS);
  }
}
