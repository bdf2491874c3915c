import type { MatrixKernels } from '../kernels/matrix.js';
import { mapOver } from '../kernels/mmap.js';
import { allocate, instantiate, roundUp } from '../kernels/wasm.js';
import {
  BLOCK_ROWS,
  type Geometry,
  geometryOf,
  type IndexShape,
  LIST_ROWS,
  type RowSource,
  sectionsOf,
} from './layout.js';
import { rotate } from './rotation.js';
import { MAX_TERMS, type Search } from './search.js';

/** As in the kernel. */
const QUEUE_BLOCKS = 256;

/** The kernels of `assembly/neighbor-scan.ts`. */
interface ScanKernels {
  setIndex(stride: number, clusters: number, blocks: number, ...sections: number[]): void;
  setWorkspace(termBytes: number, ...arrays: number[]): void;
  setLists(lists: number, frontier: number, visited: number): void;
  prepare(term: number, vector: number, sign: number, errorShare: number, tailShare: number): void;
  begin(terms: number, count: number, multiplies: boolean, k: number, rankLimit: number, least: number): void;
  rankClusters(): void;
  probe(reach: number, budget: number): number;
  walk(stranger: number, budget: number): void;
  sweep(firstCluster: number, endCluster: number): void;
  nextCandidate(least: number): number;
  workDone(): number;
}

/** An index file mapped into WebAssembly memory, with room for the queries of one pass over it. */
export class Scanner {
  readonly kernels: ScanKernels;
  /** Each cluster's first block, then the number of blocks. */
  readonly firstBlocks: Uint32Array;
  readonly #ranks: Int32Array;
  readonly #lists: Uint32Array;
  readonly #geometry: Geometry;
  readonly #matrix: MatrixKernels;
  readonly #rotation: number;
  readonly #terms: number;
  readonly #termBytes: number;
  readonly #vectors: Float32Array;
  readonly #scratch: Float32Array;

  constructor({ dimensions, rows }: Omit<RowSource, 'read'>, shape: IndexShape, fd: number) {
    const geometry = geometryOf(dimensions);
    const { stride, head, widths } = geometry;
    const { clusters, blocks, listed } = shape;
    const sections = sectionsOf(geometry, shape);
    this.#termBytes = roundUp(16 + 4 * clusters + 32 * widths.length + 8 * stride, 64);
    const { memory, views } = allocate({
      file: [Uint8Array, sections.end],
      vectors: [Float32Array, 2 * stride],
      scratch: [Float32Array, 2 * head],
      terms: [Uint8Array, MAX_TERMS * this.#termBytes],
      queue: [Uint32Array, 2 * QUEUE_BLOCKS],
      totals: [Float32Array, 16 * QUEUE_BLOCKS * (MAX_TERMS + 1)],
      priorities: [Float32Array, clusters + roundUp(clusters / 64, 16)],
      candidates: [Uint32Array, 2 * (rows + 2)],
      assured: [Uint32Array, 2 * (rows + 2)],
      frontier: [Uint32Array, listed ? 2 * (rows + 2) : 0],
      visited: [Uint8Array, blocks],
    });
    mapOver(views.file, fd, 0);
    const file = views.file.byteOffset;
    const parts = [sections.centroids, sections.firstBlocks, sections.summaries, sections.ranks, sections.stages];
    const arrays = [views.queue, views.totals, views.priorities, views.candidates, views.assured];
    this.kernels = instantiate('neighbor-scan', memory);
    this.kernels.setIndex(stride, clusters, blocks, ...parts.map((start) => file + start));
    this.kernels.setWorkspace(this.#termBytes, ...arrays.map((array) => array.byteOffset));
    if (listed) this.kernels.setLists(file + sections.lists, views.frontier.byteOffset, views.visited.byteOffset);
    this.firstBlocks = new Uint32Array(memory.buffer, file + sections.firstBlocks, clusters + 1);
    this.#ranks = new Int32Array(memory.buffer, file + sections.ranks, BLOCK_ROWS * blocks);
    this.#lists = new Uint32Array(memory.buffer, file + sections.lists, (sections.end - sections.lists) / 4);
    this.#geometry = geometry;
    this.#matrix = instantiate('matrix', memory);
    this.#rotation = file + sections.rotation;
    this.#terms = views.terms.byteOffset;
    this.#vectors = views.vectors;
    this.#scratch = views.scratch;
  }

  /** The first rows of a row's list, nearest first. A short list is filled up with the row itself. */
  listOf(rank: number, count: number): number[] {
    const list: number[] = [];
    for (let at = 0; at < Math.min(count, LIST_ROWS); at++) list.push(this.#ranks[this.#lists[LIST_ROWS * rank + at]]);
    return list;
  }

  /** Puts a search's terms in the slots from `slot` on. */
  prepare({ terms, positives = 1, effort }: Search, slot: number): void {
    const vector = this.#vectors.byteOffset;
    for (let index = 0; index < terms.length; index++) {
      const sign = index < positives ? 1 : -1;
      this.#vectors.fill(0).set(sign > 0 ? terms[index] : terms[index].map((value) => -value));
      this.#matrix.normalize(vector, vector, this.#geometry.stride);
      rotate(this.#matrix, this.#geometry, this.#rotation, vector, 2, this.#scratch);
      const term = this.#terms + (slot + index) * this.#termBytes;
      this.kernels.prepare(term, vector, sign, effort?.errorShare ?? 1, effort?.tailShare ?? 1);
    }
  }

  /** Turns the kernels to a prepared search. */
  begin({ terms, positives, k, excluded, rankLimit }: Search, slot: number, threshold: number): void {
    const first = this.#terms + slot * this.#termBytes;
    this.kernels.begin(first, terms.length, positives !== undefined, k + excluded.length, rankLimit, threshold);
  }
}
