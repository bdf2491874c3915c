import type { MatrixKernels } from '../kernels/matrix.js';
import { allocate, instantiate, type Layout, roundUp, type Views } from '../kernels/wasm.js';
import type { BuildKernels } from './build-kernels.js';
import { geometryOf, type RowSource } from './layout.js';
import { rotate } from './rotation.js';

const CHUNK_ROWS = 32;

export interface RotatedRows<L extends Layout> {
  readonly views: Views<L>;
  readonly kernels: BuildKernels;
  /** Calls `visit` with the address of each of these rows, scaled to length 1 and rotated. */
  forEach(count: number, rankAt: (index: number) => number, visit: (row: number, index: number) => void): void;
}

/** Makes a memory with the given arrays, into which rows can be read and rotated. */
export function rotatedRows<L extends Layout>(source: RowSource, rotation: Float32Array, layout: L): RotatedRows<L> {
  const geometry = geometryOf(source.dimensions);
  const { stride, head } = geometry;
  const { memory, views } = allocate({
    ...layout,
    rotation: [Float32Array, rotation.length],
    raw: [Float32Array, stride],
    chunk: [Float32Array, CHUNK_ROWS * stride],
    scratch: [Float32Array, CHUNK_ROWS * head],
  });
  const own = views as Record<'rotation' | 'raw' | 'chunk' | 'scratch', Float32Array>;
  own.rotation.set(rotation);
  const raw = own.raw.subarray(0, source.dimensions);
  const [rawAt, chunkAt] = [raw.byteOffset, own.chunk.byteOffset];
  const matrix = instantiate<MatrixKernels>('matrix', memory);
  return {
    views: views as Views<L>,
    kernels: instantiate<BuildKernels>('neighbor-build', memory),
    forEach(count, rankAt, visit): void {
      for (let first = 0; first < count; first += CHUNK_ROWS) {
        const rows = Math.min(CHUNK_ROWS, count - first);
        for (let at = 0; at < rows; at++) {
          source.read(rankAt(first + at), raw);
          matrix.normalize(chunkAt + 4 * stride * at, rawAt, stride);
        }
        rotate(matrix, geometry, own.rotation.byteOffset, chunkAt, roundUp(rows, 2), own.scratch);
        for (let at = 0; at < rows; at++) visit(chunkAt + 4 * stride * at, first + at);
      }
    },
  };
}
