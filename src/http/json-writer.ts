import type { FastifyReply } from 'fastify';
import { MAX_PRINTED_BYTES, writeFloats } from '../kernels/float-printer.js';
import { borrowBuffer } from './reply-buffers.js';

export const JSON_TYPE = 'application/json; charset=utf-8';
const USUAL_BYTES_PER_VALUE = 13;
/** Lets the last vector be given its worst case without the buffer growing. */
const SPARE_BYTES = 4096;
const MAX_BYTES_PER_CHARACTER = 3;

/** Writes a JSON reply full of vectors straight into the bytes that are sent. */
export class JsonWriter {
  readonly #reply: FastifyReply;
  #bytes: Buffer;
  #end = 0;

  /** `values` is about how many numbers will be written. */
  constructor(reply: FastifyReply, values: number) {
    this.#reply = reply;
    this.#bytes = borrowBuffer(reply, SPARE_BYTES + values * USUAL_BYTES_PER_VALUE);
  }

  /** Appends ready JSON. A user's text must come through `JSON.stringify`. */
  raw(json: string): this {
    this.#makeRoom(json.length * MAX_BYTES_PER_CHARACTER);
    this.#end += this.#bytes.write(json, this.#end);
    return this;
  }

  /** Appends an array of numbers, or a string of little-endian float32 bytes. */
  vector(values: Float32Array, encoding: 'float' | 'base64' = 'float'): this {
    this.#makeRoom(values.length * MAX_PRINTED_BYTES + 8);
    const bytes = this.#bytes;
    if (encoding === 'base64') {
      const floats = Buffer.from(values.buffer, values.byteOffset, values.byteLength);
      this.#end += bytes.write(`"${floats.toString('base64')}"`, this.#end, 'latin1');
    } else {
      bytes[this.#end] = 0x5b; // [
      this.#end = writeFloats(values, ',', bytes, this.#end + 1);
      bytes[this.#end++] = 0x5d; // ]
    }
    return this;
  }

  /** What the handler returns. Typed `never` so that it fits the route's reply schema, which the tests hold it to. */
  finish(): never {
    this.#reply.type(JSON_TYPE);
    return this.#bytes.subarray(0, this.#end) as never;
  }

  #makeRoom(bytes: number): void {
    if (this.#end + bytes <= this.#bytes.length) return;
    const larger = borrowBuffer(this.#reply, Math.ceil(1.5 * (this.#end + bytes)));
    this.#bytes.copy(larger, 0, 0, this.#end);
    this.#bytes = larger;
  }
}
