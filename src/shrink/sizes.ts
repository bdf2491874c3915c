// What a store will take on disk, before it is written.
import type { RowCodec } from '../formats/codecs/row-codec.js';
import { roundUp } from '../kernels/wasm.js';
import { BLOCK_ROWS, clustersFor, geometryOf, sectionsOf } from '../neighbors/layout.js';
import { MAX_UNINDEXED_ROWS } from '../neighbors/search.js';
import { keepsArray } from '../store/bucket-rows.js';
import type { Manifest } from '../store/manifest.js';
import { TABLE_OPTIONS } from '../store/table.js';
import { ROW_START } from '../store/word-record.js';

const PAGE_BYTES = TABLE_OPTIONS.pageSize;
const PAGE_HEADER_BYTES = 24;
/** LMDB's header and pointer for a record, and its padding to an even length. */
const NODE_BYTES = 11;
/** Two meta pages, the root, and the last leaf. */
const TABLE_PAGES = 4;
/** Branch pages, and those that one transaction frees for the next. */
const TREE_OVERHEAD = 1.004;
/** Room for the fidelity report, and for a file system that rounds each file up to 4 KiB. */
export const SPARE_BYTES = 6 * 4096;

/** The bytes that a store takes before it has any rows. */
export function emptyStoreBytes(parent: Manifest, codec: RowCodec): number {
  const tables = parent.subwords?.maxn && !keepsArray(codec) ? 2 : 1;
  return Buffer.byteLength(JSON.stringify(parent)) + tables * TABLE_PAGES * PAGE_BYTES + SPARE_BYTES;
}

/** Without its spelling: see `spellingBytes`. */
export const wordBytes = (rowBytes: number): number => recordBytes(ROW_START + rowBytes);

/** A word is its row's key, and is listed in the vocabulary with its offset. */
export const spellingBytes = (length: number): number => 2 * length + 4;

export const bucketBytes = (rowBytes: number, codec: RowCodec): number =>
  keepsArray(codec) ? 4 + rowBytes : recordBytes(4 + rowBytes);

function recordBytes(bytes: number): number {
  const [node, room] = [NODE_BYTES + bytes, PAGE_BYTES - PAGE_HEADER_BYTES];
  if (node > room / 2) return roundUp(node + PAGE_HEADER_BYTES, PAGE_BYTES) + 2 * NODE_BYTES;
  // Records of one length leave the same gap in every page, and a mix leaves half a record.
  return (TREE_OVERHEAD * PAGE_BYTES) / Math.min(Math.floor(room / node), room / node - 0.5);
}

/** A little over the size of the neighbour index. */
export function indexBytes(words: number, dimensions: number): number {
  if (words <= MAX_UNINDEXED_ROWS) return 0;
  const clusters = roundUp(1.3 * clustersFor(words), 64);
  const blocks = Math.ceil(words / BLOCK_ROWS + clusters / 2);
  return sectionsOf(geometryOf(dimensions), { clusters, blocks, listed: false }).end;
}

export function indexBytesPerWord(dimensions: number): number {
  return (indexBytes(100_000, dimensions) - indexBytes(1000, dimensions)) / 99_000;
}
