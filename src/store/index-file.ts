import { closeSync, ftruncateSync, openSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatBytes, WordwellError } from '../errors.js';
import { openUnnamed } from '../kernels/scratch.js';
import { geometryOf, type RowSource } from '../neighbors/layout.js';
import { listWorkBytes } from '../neighbors/lists.js';
import { MAX_UNINDEXED_ROWS } from '../neighbors/search.js';
import type { JobOptions } from '../progress.js';
import { IndexSteps } from './index-steps.js';
import type { IndexSummary } from './index-summary.js';
import type { Manifest } from './manifest.js';
import type { Store } from './store.js';

export const INDEX_FILE = 'neighbors.index';

/** With fewer words any search is quick, and with more, making the lists takes longer than the rest of an import. */
const LISTED_WORDS = { least: 100_000, most: 500_000 };
/** WebAssembly addresses 4 GiB, which must hold the index and a search's working memory. */
const MAX_INDEX_BYTES = 4e9;

export interface IndexOptions extends JobOptions {
  /** Whether to list each word's nearest words, which makes approximate search several times faster. */
  readonly neighborLists?: boolean;
}

/** An open index file. */
export interface IndexFile {
  readonly fd: number;
  readonly summary: IndexSummary;
}

export function rowSource(store: Store): RowSource {
  const { dimensions, words } = store.manifest;
  return { dimensions, rows: words, read: (rank, into) => void store.vectorAt(rank, into) };
}

/** Whether a store gets lists. Refuses those that were asked for and cannot be made. */
export function getsLists({ words, dimensions, subwords, supervised }: Manifest, asked?: boolean): boolean {
  const bytes = listWorkBytes(geometryOf(dimensions), 1.05 * words);
  const fits = bytes <= MAX_INDEX_BYTES;
  if (asked && !fits) throw tooLarge('neighbour lists', bytes, 'Import it without them, or with --limit.');
  // Beside n-grams they are a small part of the store and of its import; a plain file's import they would triple.
  const isCheap = fits && subwords !== undefined && !supervised;
  return asked ?? (isCheap && words >= LISTED_WORDS.least && words <= LISTED_WORDS.most);
}

/** Writes the neighbour index of a store that is being built into its folder. */
export async function writeIndex(store: Store, options: IndexOptions): Promise<IndexSummary | undefined> {
  if (store.manifest.words <= MAX_UNINDEXED_ROWS || bytesToSearch(store) > MAX_INDEX_BYTES) return undefined;
  const fd = openSync(join(store.handle.folder, INDEX_FILE), 'wx+');
  try {
    return await buildIndex(store, fd, store.handle.folder, options);
  } finally {
    closeSync(fd);
  }
}

/** The index that came with a store, if any. The store owns the descriptor. */
export function storedIndex({ manifest, handle }: Store): IndexFile | undefined {
  const fd = handle.files[INDEX_FILE];
  return manifest.index && fd !== undefined ? { fd, summary: manifest.index } : undefined;
}

/** Builds an index that lasts until its descriptor is closed. */
export async function temporaryIndex(store: Store, options: IndexOptions): Promise<IndexFile> {
  const bytes = bytesToSearch(store);
  if (bytes > MAX_INDEX_BYTES) throw tooLarge('neighbour index', bytes, 'Import it with --limit.');
  const fd = openUnnamed(tmpdir());
  try {
    return { fd, summary: await buildIndex(store, fd, tmpdir(), options) };
  } catch (error) {
    closeSync(fd);
    throw error;
  }
}

/** Each row's record and rank, its places in two heaps, and a twentieth for padding. */
function bytesToSearch({ manifest }: Store): number {
  return 1.05 * manifest.words * (geometryOf(manifest.dimensions).recordBytes + 16);
}

function tooLarge(what: string, bytes: number, remedy: string): WordwellError {
  const sizes = `would take ${formatBytes(bytes)}, and the limit is ${formatBytes(MAX_INDEX_BYTES)}`;
  return new WordwellError('limit_exceeded', `This model's ${what} ${sizes}. ${remedy}`);
}

async function buildIndex(store: Store, fd: number, scratch: string, options: IndexOptions): Promise<IndexSummary> {
  const spill = openUnnamed(scratch);
  try {
    return await new IndexSteps({ handle: store.handle, fd, spill }, options).build(options.neighborLists === true);
  } finally {
    // The threads' mappings would keep it on disk until they are collected.
    ftruncateSync(spill);
    closeSync(spill);
  }
}
