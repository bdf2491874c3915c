import { bytesOf } from '../formats/codecs/float32.js';
import { codebookStart, MAX_PART_WIDTH, serializeQuantizer } from '../formats/codecs/graded-pq.js';
import { type MixedCodec, mixedCodec } from '../formats/codecs/mixed.js';
import { float16Codec, int8Codec } from '../formats/codecs/scaled.js';
import { cosine } from '../model/cosine.js';
import { GradedEncoder } from './graded-encoder.js';
import type { Tables } from './needs.js';
import { trainQuantizer } from './train-quantizer.js';

/** The most of the room that a quantiser may take. */
const QUANTIZER_SHARE = 0.1;
const MAX_AXES = 512;
const MEASURED_ROWS = 192;

/** Every precision that a row can be kept in, and what each loses. */
export class Ladder {
  readonly codec: MixedCodec;
  /** For each member of the codec, the mean of 1 − cosine between a row and its rounded self. */
  readonly errors: Tables<number[]>;
  readonly #encoders: ((values: Float32Array) => Uint8Array)[];
  readonly #row: Uint8Array;

  /** `sample` holds no row of zeros, and `room` is the bytes that all rows will share. */
  constructor(dimensions: number, sample: Tables<readonly Float32Array[]>, room: number) {
    const [half, byte] = [float16Codec(dimensions), int8Codec(dimensions)];
    const affordable = Math.floor((QUANTIZER_SHARE * room - codebookStart(MAX_PART_WIDTH + 1)) / byte.rowBytes);
    const axisCount = Math.min(dimensions, MAX_AXES, affordable);
    const rows = [...sample.words, ...sample.buckets];
    const quantizer = axisCount >= MAX_PART_WIDTH && rows.length > 0 ? trainQuantizer(rows, axisCount) : undefined;
    this.codec = mixedCodec(dimensions, quantizer ? serializeQuantizer(quantizer) : new Uint8Array(0));
    this.#encoders = [bytesOf, half.encode, byte.encode];
    if (quantizer) {
      const encoder = new GradedEncoder(quantizer, dimensions);
      this.#encoders.push(...quantizer.grades.map((widths) => encoder.forGrade(widths)));
    }
    this.#row = new Uint8Array(this.codec.rowBytes);
    this.errors = { words: this.#measure(sample.words), buckets: this.#measure(sample.buckets) };
  }

  /** The row is valid until the next call. */
  encode(values: Float32Array, member: number): Uint8Array {
    const codes = this.#encoders[member](values);
    this.#row[0] = member;
    this.#row.set(codes, 1);
    return this.#row.subarray(0, 1 + codes.length);
  }

  #measure(sample: readonly Float32Array[]): number[] {
    const rows = sample.filter((_, index) => index % Math.ceil(sample.length / MEASURED_ROWS) === 0);
    const decoded = new Float32Array(rows[0]?.length ?? 0);
    return this.#encoders.map((_, member) => {
      let error = 0;
      for (const row of member > 0 ? rows : []) {
        this.codec.decode(this.encode(row, member), 0, decoded);
        error += (1 - cosine(row, decoded)) / rows.length;
      }
      return error;
    });
  }
}
