import { Pacer } from '../kernels/pacer.js';
import type { JobOptions } from '../progress.js';

const BATCH_TEXTS = 256;

/** The texts of some examples, a batch at a time, with progress and a chance to stop. */
export async function* textBatches(
  examples: readonly { readonly text: string }[],
  stage: string,
  { onProgress, signal }: JobOptions,
): AsyncGenerator<{ start: number; texts: string[] }> {
  const pacer = new Pacer(signal);
  for (let start = 0; start < examples.length; start += BATCH_TEXTS) {
    if (pacer.due) await pacer.pause();
    onProgress?.({ stage, done: start, total: examples.length });
    yield { start, texts: examples.slice(start, start + BATCH_TEXTS).map(({ text }) => text) };
  }
}
