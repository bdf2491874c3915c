import type { MatrixKernels } from '../kernels/matrix.js';
import { allocate, instantiate } from '../kernels/wasm.js';
import { BLOCK_ROWS, centroidBytes, geometryOf } from '../neighbors/layout.js';

/** The rows whose codes make one LMDB value: few enough to stay in the processor's cache between copy and scan. */
export const PAGE_ROWS = 256;

/** The kernels of `assembly/document-codes.ts`. */
interface CodeKernels {
  encodeBlock(block: number, rows: number, stride: number, origin: number, records: number, recordBytes: number): void;
  prepareQuery(query: number, vector: number, stride: number): void;
  bound(bounds: number, codes: number, blocks: number, query: number, stride: number): void;
}

const coders = new Map<number, Coder>();

/** Turns vectors into 4-bit codes, and compares a query with codes and with vectors. */
export class Coder {
  readonly #stride: number;
  readonly #recordBytes: number;
  readonly #blockBytes: number;
  readonly #kernels: CodeKernels;
  readonly #matrix: MatrixKernels;
  readonly #floats: Record<'rows' | 'row' | 'vector' | 'bounds', Float32Array>;
  readonly #bytes: Record<'origin' | 'records' | 'codes' | 'query' | 'stored', Uint8Array>;
  #prepared?: Float32Array;

  /** Shared by a thread's collections, since each WebAssembly memory reserves gigabytes of addresses. */
  static of(dimensions: number): Coder {
    const coder = coders.get(dimensions) ?? new Coder(dimensions);
    coders.set(dimensions, coder);
    return coder;
  }

  private constructor(dimensions: number) {
    const { stride, head, widths, recordBytes, stageBytes } = geometryOf(dimensions);
    this.#stride = stride;
    this.#recordBytes = recordBytes;
    this.#blockBytes = BLOCK_ROWS * stageBytes.reduce((sum, bytes) => sum + bytes);
    const { memory, views } = allocate({
      rows: [Float32Array, BLOCK_ROWS * stride],
      row: [Float32Array, stride],
      vector: [Float32Array, stride],
      bounds: [Float32Array, PAGE_ROWS],
      origin: [Uint8Array, centroidBytes(BLOCK_ROWS, head)],
      records: [Uint8Array, BLOCK_ROWS * recordBytes],
      codes: [Uint8Array, (PAGE_ROWS / BLOCK_ROWS) * this.#blockBytes],
      query: [Uint8Array, 16 * widths.length + 8 * stride],
    });
    this.#floats = views;
    this.#bytes = { ...views, stored: new Uint8Array(memory.buffer, views.row.byteOffset, 4 * dimensions) };
    this.#kernels = instantiate('document-codes', memory);
    this.#matrix = instantiate('matrix', memory);
  }

  /** A vector at length 1, as it is stored. Valid until the next call of any method. */
  unitBytes(vector: Float32Array): Uint8Array {
    const { row } = this.#floats;
    row.set(vector);
    this.#matrix.normalize(row.byteOffset, row.byteOffset, this.#stride);
    return this.#bytes.stored;
  }

  /** The codes of up to a page of stored vectors. Valid until the next call of any method. */
  encode(count: number, storedAt: (row: number) => Uint8Array): Uint8Array {
    const { rows, row } = this.#floats;
    const { codes, origin, records, stored } = this.#bytes;
    let end = 0;
    for (let first = 0; first < count; first += BLOCK_ROWS, end += this.#blockBytes) {
      rows.fill(0);
      for (let at = first; at < Math.min(first + BLOCK_ROWS, count); at++) {
        stored.set(storedAt(at));
        rows.set(row, (at - first) * this.#stride);
      }
      const block = codes.byteOffset + end;
      const scratch = records.byteOffset;
      this.#kernels.encodeBlock(block, rows.byteOffset, this.#stride, origin.byteOffset, scratch, this.#recordBytes);
    }
    return codes.subarray(0, end);
  }

  /** For each row of a page, the most that its cosine with the query can be. Valid until the next call. */
  bounds(query: Float32Array, page: Uint8Array): Float32Array {
    this.#prepare(query);
    const { bounds } = this.#floats;
    const { codes, query: prepared } = this.#bytes;
    codes.set(page);
    const blocks = page.length / this.#blockBytes;
    this.#kernels.bound(bounds.byteOffset, codes.byteOffset, blocks, prepared.byteOffset, this.#stride);
    return bounds;
  }

  cosine(query: Float32Array, stored: Uint8Array): number {
    this.#prepare(query);
    this.#bytes.stored.set(stored);
    const dot = this.#matrix.dot(this.#floats.vector.byteOffset, this.#floats.row.byteOffset, this.#stride);
    return Math.max(-1, Math.min(dot, 1));
  }

  /** Searches take turns, so each call says whose query it means. */
  #prepare(query: Float32Array): void {
    if (query === this.#prepared) return;
    this.#prepared = query;
    const { vector } = this.#floats;
    vector.set(query);
    this.#matrix.normalize(vector.byteOffset, vector.byteOffset, this.#stride);
    this.#kernels.prepareQuery(this.#bytes.query.byteOffset, vector.byteOffset, this.#stride);
  }
}
