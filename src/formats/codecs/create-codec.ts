import { float32Codec } from './float32.js';
import { mixedCodec } from './mixed.js';
import { restorePqCodec } from './pq.js';
import type { Encoding, RowCodec } from './row-codec.js';
import { float16Codec, int8Codec } from './scaled.js';

const CODECS: Readonly<Record<Encoding, (dimensions: number, parameters: Uint8Array) => RowCodec>> = {
  float32: float32Codec,
  float16: float16Codec,
  int8: int8Codec,
  pq: restorePqCodec,
  mixed: mixedCodec,
};

/** Makes a codec again from what a store kept of it. */
export function createCodec(encoding: Encoding, dimensions: number, parameters: Uint8Array): RowCodec {
  return CODECS[encoding](dimensions, parameters);
}
