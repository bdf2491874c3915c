import { formatCount, WordwellError } from '../errors.js';
import { hashBytes } from '../subwords/ngrams.js';

const MAX_WORDS = 100_000_000;
const MAX_BYTES = 2 ** 31;

/** The same numbers in an array with room for `length`. */
export function withRoom<Values extends Uint8Array | Int32Array | Uint32Array | Float64Array>(
  values: Values,
  length: number,
): Values {
  if (length <= values.length) return values;
  const larger = new (values.constructor as new (length: number) => Values)(2 * length);
  larger.set(values);
  return larger;
}

/** Numbers words in the order they are met. Unlike a `Map`, it needs no string for a look-up and no heap to grow in. */
export class WordTable {
  size = 0;
  #bytes: Uint8Array = new Uint8Array(1 << 16);
  #offsets: Uint32Array = new Uint32Array(1 << 12);
  /** Open addressing, at most half full. A slot is a word's hash and its id + 1. */
  #slots: Int32Array = new Int32Array(1 << 13);

  /** The id of `source[start, end)`, which is added if it is new. */
  idOf(source: Uint8Array, start = 0, end = source.length): number {
    const hash = hashBytes(source, start, end) | 0;
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = (hash >> 1) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && this.#equals(slots[slot + 1] - 1, source, start, end)) return slots[slot + 1] - 1;
    }
    this.#append(source, start, end);
    slots[slot] = hash;
    slots[slot + 1] = this.size;
    if (4 * this.size > slots.length) this.#rehash();
    return this.size - 1;
  }

  word(id: number): Buffer {
    return Buffer.from(this.#bytes.buffer, this.#offsets[id], this.#offsets[id + 1] - this.#offsets[id]);
  }

  #equals(id: number, source: Uint8Array, start: number, end: number): boolean {
    const bytes = this.#bytes;
    let at = this.#offsets[id];
    if (this.#offsets[id + 1] - at !== end - start) return false;
    for (let from = start; from < end; from++) if (bytes[at++] !== source[from]) return false;
    return true;
  }

  #append(source: Uint8Array, start: number, end: number): void {
    let at = this.#offsets[this.size];
    if (this.size === MAX_WORDS || at + end - start >= MAX_BYTES) {
      const problem = `The corpus has over ${formatCount(this.size)} distinct words, more than can be counted.`;
      throw new WordwellError('limit_exceeded', `${problem} Remove identifiers and markup, or train on a part.`);
    }
    this.#bytes = withRoom(this.#bytes, at + end - start);
    this.#offsets = withRoom(this.#offsets, this.size + 2);
    for (let from = start; from < end; from++) this.#bytes[at++] = source[from];
    this.#offsets[++this.size] = at;
  }

  #rehash(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] >> 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.#slots = slots;
  }
}
