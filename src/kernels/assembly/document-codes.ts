// The neighbour index's 4-bit codes without its clusters, which a collection that keeps changing cannot learn.
// A block holds all the stages of its 16 rows.
import { encodeRow, gatherBlock } from './neighbor-build';
import { BLOCK_ROWS, BlockSummary, stageBytes, stageEnd } from './neighbors/format';
import { addStage, prepareStage, QueryStage, queryStageBytes } from './neighbors/stage';

/** Encodes 16 unit rows, which it overwrites. `origin` is a group of centroids that are all zeros. */
export function encodeBlock(
  block: usize,
  rows: usize,
  stride: usize,
  origin: usize,
  records: usize,
  recordBytes: usize,
): void {
  for (let row: usize = 0; row < BLOCK_ROWS; row++) {
    encodeRow(records + row * recordBytes, rows + 4 * row * stride, stride, origin, 0);
  }
  gatherBlock(block, 0, 1, changetype<BlockSummary>(rows), records, recordBytes, stride);
}

export function prepareQuery(query: usize, vector: usize, stride: usize): void {
  for (let start: usize = 0; start < stride; start = stageEnd(start, stride)) {
    const width = stageEnd(start, stride) - start;
    prepareStage(changetype<QueryStage>(query), vector + 4 * start, width, 0, 1, 1);
    query += queryStageBytes(width);
  }
}

/** Writes the most that each row's cosine with the query can be. */
export function bound(bounds: usize, codes: usize, blocks: usize, query: usize, stride: usize): void {
  memory.fill(bounds, 0, 4 * BLOCK_ROWS * blocks);
  for (let block: usize = 0; block < blocks; block++) {
    let stage = query;
    for (let start: usize = 0; start < stride; start = stageEnd(start, stride)) {
      const width = stageEnd(start, stride) - start;
      addStage(bounds + 4 * BLOCK_ROWS * block, codes, width, changetype<QueryStage>(stage));
      codes += BLOCK_ROWS * stageBytes(width);
      stage += queryStageBytes(width);
    }
  }
}
