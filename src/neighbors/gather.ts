import { mapOver } from '../kernels/mmap.js';
import { allocate, instantiate } from '../kernels/wasm.js';
import { writeFully } from '../kernels/write-fully.js';
import type { BuildKernels } from './build-kernels.js';
import type { Codebook } from './codebook.js';
import { BLOCK_ROWS, centroidBytes, type Geometry, type IndexShape, NO_RANK, sectionsOf } from './layout.js';

const CHUNK_BYTES = 2 ** 22;

/** Writes the index file: the records in `spill`, sorted by their clusters and gathered into blocks. */
export function gatherIndex(
  geometry: Geometry,
  codebook: Codebook,
  clusterOfRank: Uint16Array,
  spill: number,
  fd: number,
): IndexShape {
  const { stride, head, stageBytes, recordBytes } = geometry;
  const clusters = codebook.centroids.length / centroidBytes(1, head);
  const { firstBlocks, ranks } = sortByCluster(clusterOfRank, clusters);
  const shape = { clusters, blocks: firstBlocks[clusters], listed: false };
  const sections = sectionsOf(geometry, shape);
  writeFully(fd, codebook.rotation, sections.rotation);
  writeFully(fd, codebook.centroids, sections.centroids);
  writeFully(fd, firstBlocks, sections.firstBlocks);
  writeFully(fd, ranks, sections.ranks);

  const chunkBlocks = Math.min(shape.blocks, Math.ceil(CHUNK_BYTES / (BLOCK_ROWS * recordBytes)));
  const { memory, views } = allocate({
    spilled: [Uint8Array, clusterOfRank.length * recordBytes],
    records: [Uint8Array, BLOCK_ROWS * recordBytes],
    summaries: [Int32Array, 4 * shape.blocks],
    chunk: [Uint8Array, chunkBlocks * BLOCK_ROWS * recordBytes],
  });
  mapOver(views.spilled, spill, 0);
  const kernels = instantiate<BuildKernels>('neighbor-build', memory);
  const bytes = new Uint8Array(memory.buffer);
  const [spilled, records, chunk] = [views.spilled.byteOffset, views.records.byteOffset, views.chunk.byteOffset];
  for (let first = 0; first < shape.blocks; first += chunkBlocks) {
    const count = Math.min(chunkBlocks, shape.blocks - first);
    for (let block = first; block < first + count; block++) {
      for (let row = 0, from = 0; row < BLOCK_ROWS; row++) {
        // Padding repeats the last row, so that it never keeps a block in the running.
        const rank = ranks[block * BLOCK_ROWS + row];
        if (rank !== NO_RANK) from = spilled + rank * recordBytes;
        bytes.copyWithin(records + row * recordBytes, from, from + recordBytes);
      }
      kernels.gatherBlock(
        chunk,
        block - first,
        count,
        views.summaries.byteOffset + 16 * block,
        records,
        recordBytes,
        stride,
      );
      views.summaries[4 * block + 3] = ranks[block * BLOCK_ROWS];
    }
    let before = 0;
    for (const rowBytes of stageBytes) {
      const blockBytes = BLOCK_ROWS * rowBytes;
      const stage = views.chunk.subarray(count * before, count * (before + blockBytes));
      writeFully(fd, stage, sections.stages + shape.blocks * before + first * blockBytes);
      before += blockBytes;
    }
  }
  writeFully(fd, views.summaries, sections.summaries);
  return shape;
}

/** A counting sort, which keeps each cluster in rank order and pads it to whole blocks. */
function sortByCluster(clusterOfRank: Uint16Array, clusters: number): { firstBlocks: Uint32Array; ranks: Int32Array } {
  const sizes = new Uint32Array(clusters);
  for (const cluster of clusterOfRank) sizes[cluster]++;
  const firstBlocks = new Uint32Array(clusters + 1);
  for (const [at, size] of sizes.entries()) firstBlocks[at + 1] = firstBlocks[at] + Math.ceil(size / BLOCK_ROWS);
  const next = firstBlocks.map((block) => block * BLOCK_ROWS);
  const ranks = new Int32Array(next[clusters]).fill(NO_RANK);
  for (let rank = 0; rank < clusterOfRank.length; rank++) ranks[next[clusterOfRank[rank]]++] = rank;
  return { firstBlocks, ranks };
}
