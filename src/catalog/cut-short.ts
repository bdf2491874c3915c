import { Store } from '../store/store.js';

/**
 * Whether a store comes from a GloVe file that holds only the first of an earlier version's words. Such a file has no
 * header, so nothing else tells a half-written one from a whole one.
 */
export async function isCutShort(folder: string, earlierFolder: string): Promise<boolean> {
  const stores: Store[] = [];
  try {
    for (const path of [folder, earlierFolder]) stores.push(Store.open(path));
    if (stores[0].manifest.facts.format !== 'glove-text') return false;
    const [{ size, bytes }, earlier] = stores.map(({ vocabulary }) => vocabulary);
    return size < earlier.size && bytes.equals(earlier.bytes.subarray(0, earlier.offsets[size]));
  } catch {
    return false; // The earlier version is gone, or whoever opens the new one will say what is wrong.
  } finally {
    await Promise.all(stores.map((store) => store.close()));
  }
}
