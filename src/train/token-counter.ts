import { tokenize } from '../text/tokenize.js';
import { WordTable, withRoom } from './word-table.js';

/** Stands among word ids where a line ends. No window reaches across it. */
export const LINE_BREAK = -1;
/** Anything longer is encoded data, not a word. */
export const MAX_WORD_BYTES = 1000;

// Remembering every piece of a huge corpus, or of one without spaces, would take as much memory as the corpus.
const MAX_CACHED_BYTES = 40;
const MAX_CACHED_PIECES = 1 << 22;

const LF = 0x0a;
/** fastText's separators: NUL, tab to CR, and space. */
const separates = (byte: number): boolean => byte <= 0x20 && (byte === 0x20 || byte === 0 || (byte >= 9 && byte <= 13));

/**
 * Turns text into token ids and counts them. No token spans white space, so the tokenizer need see each distinct
 * piece between spaces only once.
 */
export class TokenCounter {
  readonly tokens = new WordTable();
  counts: Float64Array = new Float64Array(1 << 12);
  /** How many tokens were left out for their length. */
  overlong = 0;
  readonly #pretokenized: boolean;
  #pieces = new WordTable();
  /** The tokens of piece p are `#cached[#cachedStarts[p], #cachedStarts[p + 1])`. */
  #cachedStarts: Int32Array = new Int32Array(1 << 12);
  #cached: Int32Array = new Int32Array(1 << 12);
  #ids: Int32Array = new Int32Array(1 << 12);
  #length = 0;

  constructor(pretokenized: boolean) {
    this.#pretokenized = pretokenized;
  }

  /** The ids of whole lines, valid until the next call. */
  encode(lines: readonly string[]): Int32Array {
    const text = Buffer.from(`${lines.join('\n')}\n`);
    // Normalising can make three tokens of a character, but only of one that takes three bytes or more.
    this.#ids = withRoom(this.#ids, text.length);
    this.#length = 0;
    for (let start = 0, at = 0; at < text.length; at++) {
      const byte = text[at];
      if (!separates(byte)) continue;
      if (at > start) this.#addPiece(text, start, at);
      if (byte === LF) this.#ids[this.#length++] = LINE_BREAK;
      start = at + 1;
    }
    return this.#ids.subarray(0, this.#length);
  }

  #addPiece(text: Buffer, start: number, end: number): void {
    if (this.#pretokenized) this.#addToken(text, start, end);
    else if (end - start > MAX_CACHED_BYTES) this.#tokenize(text, start, end);
    else this.#recall(text, start, end);
  }

  #recall(text: Buffer, start: number, end: number): void {
    const known = this.#pieces.size;
    const piece = this.#pieces.idOf(text, start, end);
    const from = this.#cachedStarts[piece];
    if (piece < known) {
      for (let at = from; at < this.#cachedStarts[piece + 1]; at++) this.#count(this.#cached[at]);
      return;
    }
    const before = this.#length;
    this.#tokenize(text, start, end);
    const to = from + this.#length - before;
    this.#cached = withRoom(this.#cached, to);
    for (let at = from; at < to; at++) this.#cached[at] = this.#ids[before + at - from];
    this.#cachedStarts = withRoom(this.#cachedStarts, piece + 2);
    this.#cachedStarts[piece + 1] = to;
    if (this.#pieces.size === MAX_CACHED_PIECES) this.#pieces = new WordTable();
  }

  #tokenize(text: Buffer, start: number, end: number): void {
    const piece = text.toString('utf8', start, end);
    for (const token of tokenize(piece)) {
      if (token === piece) this.#addToken(text, start, end);
      else this.#addToken(Buffer.from(token), 0, Buffer.byteLength(token));
    }
  }

  #addToken(source: Uint8Array, start: number, end: number): void {
    if (end - start > MAX_WORD_BYTES) {
      this.overlong++;
      return;
    }
    const id = this.tokens.idOf(source, start, end);
    if (id === this.counts.length) this.counts = withRoom(this.counts, id + 1);
    this.#count(id);
  }

  #count(id: number): void {
    this.counts[id]++;
    this.#ids[this.#length++] = id;
  }
}
