export const ENCODINGS = ['float32', 'float16', 'int8', 'pq', 'mixed'] as const;
export type Encoding = (typeof ENCODINGS)[number];

/** How a row of numbers is kept as bytes. */
export interface RowCodec {
  readonly encoding: Encoding;
  /** Only `mixed` rows can be shorter. */
  readonly rowBytes: number;
  /** Whatever else `createCodec` needs to make this codec again, such as a codebook. Usually empty. */
  readonly parameters: Uint8Array;
  /** Decodes the row that starts at `source[start]`, which need not be aligned. */
  decode(source: Uint8Array, start: number, into: Float32Array): void;
}
