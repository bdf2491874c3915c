// Drives the building of a neighbour index through the pool, in steps short enough to report on and to stop between.
import { runInThread, threadCount } from '../kernels/threads.js';
import { calibrationOf, type Trial, trialCount } from '../neighbors/calibrate.js';
import type { Codebook } from '../neighbors/codebook.js';
import { INDEX_VERSION, type IndexShape } from '../neighbors/layout.js';
import { DESCENT_ROUNDS, type ListWork, VISITS } from '../neighbors/lists.js';
import type { JobOptions } from '../progress.js';
import type { IndexSummary } from './index-summary.js';
import type { IndexJob, Share } from './index-thread.js';

/** What a thread takes in one step: values to encode, crowds to join, and circles to join. */
const STEP_VALUES = 2 ** 25;
const STEP_CROWDS = 32;
const STEP_CIRCLES = 2 ** 15;

export class IndexSteps {
  readonly #threads = threadCount();

  constructor(
    readonly job: IndexJob,
    readonly options: JobOptions,
  ) {}

  async build(withLists: boolean): Promise<IndexSummary> {
    const { words, dimensions } = this.job.handle.manifest;
    const visits = withLists ? VISITS : 1;
    const codebook = await this.#step<Codebook>('learn', {});
    const nearClusters = new Uint16Array(new SharedArrayBuffer(2 * visits * words));
    const stepRows = Math.ceil(STEP_VALUES / Math.max(dimensions, 256));
    await this.#inShares('Indexing neighbours', words, stepRows, (share) =>
      this.#step('encode', { codebook, nearClusters, ...share }),
    );
    const clustered = await this.#step<IndexShape>('gather', { codebook, nearClusters });
    if (withLists) await this.#addLists(clustered, nearClusters);
    const shape = { ...clustered, listed: withLists };
    const trials = await together(trialCount(shape), (share) => this.#step<Trial>('measure', { shape, share }));
    return { version: INDEX_VERSION, ...shape, ...calibrationOf(trials) };
  }

  async #addLists(shape: IndexShape, nearClusters: Uint16Array): Promise<void> {
    const work = await this.#step<ListWork>('startLists', { shape, nearClusters, threads: this.#threads });
    await this.#inShares('Listing neighbours', work.crowdStarts.length - 1, STEP_CROWDS, (share) =>
      this.#step('joinCrowds', { work, ...share }),
    );
    for (let round = 1; round <= DESCENT_ROUNDS; round++) {
      await this.#step('drawCircles', { work });
      await this.#inShares(`Improving the lists, ${round} of ${DESCENT_ROUNDS}`, work.places, STEP_CIRCLES, (share) =>
        this.#step('joinCircles', { work, ...share }),
      );
    }
    await this.#step('writeLists', { work, shape });
  }

  #step<Output>(name: string, input: object): Promise<Output> {
    this.options.signal?.throwIfAborted();
    return runInThread('store/index-thread.js', name, { ...this.job, ...input });
  }

  async #inShares(stage: string, total: number, size: number, run: (share: Share) => Promise<void>): Promise<void> {
    let [next, done] = [0, 0];
    await together(this.#threads, async (thread) => {
      while (next < total) {
        const [first, end] = [next, Math.min(next + size, total)];
        next = end;
        await run({ thread, first, end });
        done += end - first;
        this.options.onProgress?.({ stage, done, total });
      }
    });
  }
}

/** No thread may still be using the files when they are closed, so a failure waits for the other jobs. */
async function together<Result>(count: number, job: (index: number) => Promise<Result>): Promise<Result[]> {
  const jobs = Array.from({ length: count }, (_, index) => job(index));
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}
