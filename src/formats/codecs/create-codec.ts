import { WordwellError } from '../../errors.js';
import { float32Codec } from './float32.js';
import { restorePqCodec } from './pq.js';
import type { Encoding, RowCodec } from './row-codec.js';

/** Makes a codec again from what a store kept of it. */
export function createCodec(encoding: Encoding, dimensions: number, parameters: Uint8Array): RowCodec {
  if (encoding === 'float32') return float32Codec(dimensions);
  if (encoding === 'pq') return restorePqCodec(dimensions, parameters);
  throw new WordwellError('newer_store', `Rows are encoded as ${encoding}, which this version cannot read.`);
}
