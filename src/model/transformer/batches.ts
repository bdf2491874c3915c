/** On a CPU, larger batches are no faster, and other requests wait for a whole one. */
const BATCH_TOKENS = 512;

/** Groups the indexes of texts of like length, so that little of a batch is padding. */
export function batchesByLength(lengths: Uint32Array): number[][] {
  const batches: number[][] = [];
  for (const index of [...lengths.keys()].sort((a, b) => lengths[a] - lengths[b])) {
    const last = batches.at(-1);
    if (last && (last.length + 1) * lengths[index] <= BATCH_TOKENS) last.push(index);
    else batches.push([index]);
  }
  return batches;
}
