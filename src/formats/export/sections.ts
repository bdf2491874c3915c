const CHUNK_BYTES = 2 ** 22;

/** Part of an output file, made of records that are written one at a time. */
export interface Section {
  readonly count: number;
  /** The most that one record can take. */
  readonly maxBytes: number;
  /** Writes a record into zeroed memory and returns where it ends. */
  write(index: number, into: Buffer, at: number): number;
}

/** What a format makes of a model. */
export interface FilePlan {
  readonly words: number;
  readonly sections: Section[];
  /** What the format cannot hold, as whole sentences. */
  readonly losses: string[];
}

/** A section of ready-made bytes. */
export function literal(...parts: Uint8Array[]): Section {
  const bytes = Buffer.concat(parts);
  return { count: 1, maxBytes: bytes.length, write: (_, into, at) => at + bytes.copy(into, at) };
}

/** Copies bytes and returns where they end. */
export function put(bytes: Uint8Array, into: Buffer, at: number): number {
  into.set(bytes, at);
  return at + bytes.length;
}

/** Gathers records into chunks large enough to write, and reports how many records are done before each one. */
export function* chunksOf(sections: Section[], report: (done: number, total: number) => void): Generator<Buffer> {
  const total = sections.reduce((sum, { count }) => sum + count, 0);
  let done = 0;
  for (const { count, maxBytes, write } of sections) {
    for (let index = 0; index < count; ) {
      const chunk = Buffer.alloc(Math.min(CHUNK_BYTES + maxBytes, count * maxBytes));
      let at = 0;
      while (index < count && at + maxBytes <= chunk.length) at = write(index++, chunk, at);
      report(done + index, total);
      yield chunk.subarray(0, at);
    }
    done += count;
  }
}
