import { float32Codec } from './float32.js';
import { gradedCodecs, parseQuantizer } from './graded-pq.js';
import type { RowCodec } from './row-codec.js';
import { float16Codec, int8Codec } from './scaled.js';

export interface MixedCodec extends RowCodec {
  /** float32, float16, int8, then the quantiser's grades. */
  readonly members: readonly RowCodec[];
}

/**
 * Rows of several precisions in one store: a row's first byte says which member decodes the rest. `parameters` is a
 * serialised `GradedQuantizer`, or empty.
 */
export function mixedCodec(dimensions: number, parameters: Uint8Array): MixedCodec {
  const grades = parameters.length > 0 ? gradedCodecs(parseQuantizer(parameters), dimensions) : [];
  const members = [float32Codec(dimensions), float16Codec(dimensions), int8Codec(dimensions), ...grades];
  return {
    encoding: 'mixed',
    rowBytes: 1 + Math.max(...members.map(({ rowBytes }) => rowBytes)),
    parameters,
    members,
    decode: (source, start, into) => members[source[start]].decode(source, start + 1, into),
  };
}
