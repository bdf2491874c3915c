/** Words in rank order, as bytes: published vocabularies are not always valid UTF-8. */
export class Vocabulary {
  constructor(
    /** Every word, end to end. */
    readonly bytes: Buffer,
    /** Where each word starts in `bytes`, and then where the last one ends. */
    readonly offsets: Uint32Array,
  ) {}

  static from(words: Iterable<Uint8Array | string>): Vocabulary {
    const builder = new VocabularyBuilder();
    for (const word of words) builder.add(typeof word === 'string' ? Buffer.from(word) : word);
    return builder.finish();
  }

  get size(): number {
    return this.offsets.length - 1;
  }

  /** A view, not a copy. */
  word(rank: number): Uint8Array {
    const start = this.offsets[rank];
    return new Uint8Array(this.bytes.buffer, this.bytes.byteOffset + start, this.offsets[rank + 1] - start);
  }
}

/** Collects words with no object per word, so millions fit Node's default heap. */
export class VocabularyBuilder {
  size = 0;
  #bytes: Buffer = Buffer.alloc(1 << 16);
  #offsets: Uint32Array = new Uint32Array(1 << 12);

  /** Copies `source[start, end)` as the next word. */
  add(source: Uint8Array, start = 0, end = source.length): void {
    let at = this.#offsets[this.size];
    if (at + end - start > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * (at + end - start));
    if (this.size + 2 > this.#offsets.length) {
      const offsets = new Uint32Array(2 * this.#offsets.length);
      offsets.set(this.#offsets);
      this.#offsets = offsets;
    }
    const bytes = this.#bytes;
    for (let from = start; from < end; from++) bytes[at++] = source[from];
    this.#offsets[++this.size] = at;
  }

  finish(): Vocabulary {
    return new Vocabulary(this.#bytes.subarray(0, this.#offsets[this.size]), this.#offsets.subarray(0, this.size + 1));
  }
}
