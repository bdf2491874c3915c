import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JobOptions } from '../progress.js';

const STEP = 4096;

/** Visits the numbers below `total`, pausing now and then to report progress and to notice a signal. */
export async function forEachPaced(
  stage: string,
  total: number,
  { onProgress, signal }: JobOptions,
  visit: (index: number) => void,
): Promise<void> {
  for (let done = 0; done < total; done += STEP) {
    onProgress?.({ stage, done, total });
    await nextTurn(undefined, { signal });
    for (let index = done; index < Math.min(done + STEP, total); index++) visit(index);
  }
}
