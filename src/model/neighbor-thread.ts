// Answers searches in the pool's threads.
import { BroadcastChannel } from 'node:worker_threads';
import type { Ranking } from '../kernels/top-k.js';
import { NeighborIndex } from '../neighbors/neighbor-index.js';
import { Rescorer } from '../neighbors/rescorer.js';
import { needsIndex } from '../neighbors/search.js';
import { rowSource } from '../store/index-file.js';
import { Store } from '../store/store.js';
import { CLOSED_CHANNEL, type Slice } from './neighbor-queue.js';

interface Attached {
  readonly store: Store;
  readonly users: Int32Array;
  readonly rescorer: Rescorer;
  index?: NeighborIndex;
}

const attached = new Map<string, Attached>();

const closings = new BroadcastChannel(CLOSED_CHANNEL);
closings.unref();
closings.onmessage = ({ data: id }): void => {
  const own = attached.get(id);
  void own?.store.close().finally(() => Atomics.sub(own.users, 0, 1));
  attached.delete(id);
};

export function search({ target, searches, part }: Slice): Ranking[] {
  let own = attached.get(target.id);
  if (!own) {
    const store = Store.attach(target.handle);
    Atomics.add(target.users, 0, 1);
    own = { store, users: target.users, rescorer: new Rescorer(rowSource(store)) };
    attached.set(target.id, own);
  }
  const { store, rescorer } = own;
  if (target.index) own.index ??= new NeighborIndex(rowSource(store), target.index.summary, target.index.fd);
  if (!own.index) return searches.map((one) => rescorer.scoreAll(one));
  const indexed = own.index.search(searches.filter(needsIndex), part);
  let next = 0;
  return searches.map((one) => (needsIndex(one) ? indexed[next++] : rescorer.scoreAll(one)));
}
