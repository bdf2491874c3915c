import { float32Codec } from '../codecs/float32.js';
import { CENTROIDS, partCount, pqCodec, type Quantizer } from '../codecs/pq.js';
import type { RowCodec } from '../codecs/row-codec.js';
import type { FileCursor } from '../file-cursor.js';

/** A matrix that stays in the file. */
export interface Matrix {
  readonly codec: RowCodec;
  /** Valid until the next row is fetched. */
  row(index: number): Uint8Array;
}

export function readMatrix(cursor: FileCursor, rows: number, dimensions: number, quantized: boolean): Matrix {
  const { file } = cursor;
  const hasNorms = quantized && cursor.flag();
  cursor.int64('the number of rows', rows, rows);
  cursor.int64('the number of columns', dimensions, dimensions);
  if (!quantized) {
    const codec = float32Codec(dimensions);
    const { rowBytes } = codec;
    const start = cursor.skip(rows * rowBytes);
    return { codec, row: (index) => file.view(start + index * rowBytes, rowBytes) };
  }

  const codeBytes = cursor.int32('the size of the codes', 0);
  const codes = cursor.skip(codeBytes);
  const quantizer = readQuantizer(cursor, dimensions);
  const parts = partCount(quantizer);
  cursor.check('the size of the codes', codeBytes, rows * parts, rows * parts);
  const normCodes = cursor.skip(hasNorms ? rows : 0);
  const codec = pqCodec(quantizer, hasNorms ? readQuantizer(cursor, 1).centroids : undefined);
  const row = new Uint8Array(codec.rowBytes);
  return {
    codec,
    row(index: number): Uint8Array {
      row.set(file.view(codes + index * parts, parts));
      if (hasNorms) row[parts] = file.view(normCodes + index, 1)[0];
      return row;
    },
  };
}

function readQuantizer(cursor: FileCursor, dimensions: number): Quantizer {
  cursor.int32("the quantiser's dim", dimensions, dimensions);
  const nsubq = cursor.int32('nsubq');
  const dsub = cursor.int32('dsub', 1);
  const parts = partCount({ dimensions, dsub });
  cursor.check('nsubq', nsubq, parts, parts);
  const lastdsub = dimensions - (parts - 1) * dsub;
  cursor.int32('lastdsub', lastdsub, lastdsub);
  return { dimensions, dsub, centroids: cursor.floats(CENTROIDS * dimensions) };
}
