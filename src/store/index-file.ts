import type { JobOptions } from '../progress.js';
import type { IndexSummary } from './index-summary.js';
import type { Store } from './store.js';

/** Writes the neighbour index of a store that is being built into its folder. */
export async function writeIndex(_store: Store, _options: JobOptions): Promise<IndexSummary | undefined> {
  return undefined;
}
