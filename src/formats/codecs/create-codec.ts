import { WordwellError } from '../../errors.js';
import { float32Codec } from './float32.js';
import type { Encoding, RowCodec } from './row-codec.js';

/** Makes a codec again from what a store kept of it. */
export function createCodec(encoding: Encoding, dimensions: number, _parameters: Uint8Array): RowCodec {
  if (encoding === 'float32') return float32Codec(dimensions);
  throw new WordwellError('newer_store', `Rows are encoded as ${encoding}, which this version cannot read.`);
}
