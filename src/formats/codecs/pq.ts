import { WordwellError } from '../../errors.js';
import { bytesOf } from './float32.js';
import type { RowCodec } from './row-codec.js';

export const CENTROIDS = 256;
const HEADER_BYTES = 16;

/** A product quantiser in fastText's layout: a row is cut into parts, and each part is one of 256 centroids. */
export interface Quantizer {
  readonly dimensions: number;
  /** The width of a part. The last is narrower if this does not divide `dimensions`. */
  readonly dsub: number;
  /** Centroid `c` of the part that starts at dimension `d` and is `w` wide begins at `256 * d + c * w`. */
  readonly centroids: Float32Array;
}

export function partCount({ dimensions, dsub }: Omit<Quantizer, 'centroids'>): number {
  return Math.ceil(dimensions / dsub);
}

/** The size of a quantiser in `parameters`, where that of the norms may follow it. */
export function quantizerBytes(dimensions: number): number {
  return HEADER_BYTES + 4 * CENTROIDS * dimensions;
}

/** A row is one byte for each part and then, given `norms` (256 lengths), one more that picks the row's length. */
export function pqCodec(quantizer: Quantizer, norms?: Float32Array): RowCodec {
  const { dimensions, dsub, centroids } = quantizer;
  const parts = partCount(quantizer);
  const normQuantizer = norms ? [{ dimensions: 1, dsub: 1, centroids: norms }] : [];
  return {
    encoding: 'pq',
    rowBytes: parts + normQuantizer.length,
    parameters: Buffer.concat([quantizer, ...normQuantizer].flatMap(serialize)),
    decode(source: Uint8Array, start: number, into: Float32Array): void {
      const norm = norms ? norms[source[start + parts]] : 1;
      for (let part = 0, at = 0; part < parts; part++) {
        const end = Math.min(at + dsub, dimensions);
        let from = CENTROIDS * at + source[start + part] * (end - at);
        while (at < end) into[at++] = norm * centroids[from++];
      }
    },
  };
}

/** Makes the codec again from its `parameters`. */
export function restorePqCodec(dimensions: number, parameters: Uint8Array): RowCodec {
  const { buffer } = new Uint8Array(parameters); // A copy, so that the floats are aligned.
  const normsAt = quantizerBytes(dimensions);
  const hasNorms = buffer.byteLength === normsAt + quantizerBytes(1);
  const dsub = hasNorms || buffer.byteLength === normsAt ? new Int32Array(buffer)[2] : 0;
  if (dsub < 1) throw new WordwellError('damaged_store', 'The codebook does not fit the rows. Import the model again.');
  const centroids = new Float32Array(buffer, HEADER_BYTES, CENTROIDS * dimensions);
  const norms = hasNorms ? new Float32Array(buffer, normsAt + HEADER_BYTES) : undefined;
  return pqCodec({ dimensions, dsub, centroids }, norms);
}

/** As in a .ftz file: dim, nsubq, dsub, lastdsub, then the centroids. */
function serialize(quantizer: Quantizer): Uint8Array[] {
  const { dimensions, dsub, centroids } = quantizer;
  const parts = partCount(quantizer);
  return [bytesOf(Int32Array.of(dimensions, parts, dsub, dimensions - (parts - 1) * dsub)), bytesOf(centroids)];
}
