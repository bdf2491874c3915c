import { Piscina } from 'piscina';
import { formatCount, WordwellError } from '../errors.js';
import { seededRandom } from '../kernels/random.js';
import { builtFile } from '../kernels/wasm.js';
import type { JobOptions } from '../progress.js';
import type { SharedKernel } from './shared-kernel.js';
import type { SpillFile } from './spill-file.js';
import type { BlockTask, ThreadData } from './train-thread.js';

/** Even a small file is cut into this many blocks, so that the rate falls smoothly and threads have work. */
const MIN_BLOCKS = 64;
const MIN_BLOCK_EXAMPLES = 256;
/** The loss is averaged over about this many of the latest blocks. */
const LOSS_MEMORY = 32;

export interface EpochOptions extends JobOptions {
  readonly epochs: number;
  readonly seed: number;
  readonly exampleBytes: number;
  /** How many words an epoch stands for, to report the speed in. */
  readonly words: number;
  /** The learning rate when this share of the work is done. */
  rate(share: number): number;
  /** A loss above this is divergence. */
  readonly maxLoss: number;
}

/** Runs a kernel over a file of examples in all its threads, block by block in random order. Returns the last loss. */
export async function runEpochs(kernel: SharedKernel, examples: SpillFile, options: EpochOptions): Promise<number> {
  const { epochs, exampleBytes, words, maxLoss, onProgress, signal } = options;
  const blockExamples = Math.max(Math.ceil(examples.size / exampleBytes / MIN_BLOCKS), MIN_BLOCK_EXAMPLES);
  const blockBytes = Math.min(kernel.plan.scratch.block, blockExamples * exampleBytes);
  const blocks = Math.ceil(examples.size / blockBytes);
  const total = epochs * blocks;
  const tasks = schedule(examples.size, blockBytes, options);
  const threads = kernel.globals.slice(0, blocks);
  // A pool of its own, so that a server's searches never wait behind training, and the memory goes when it ends.
  const pool = new Piscina<BlockTask, number>({
    filename: builtFile('train/train-thread.js').href,
    minThreads: threads.length,
    maxThreads: threads.length,
    workerData: { kernel: kernel.plan.name, memory: kernel.memory, fd: examples.fd } satisfies ThreadData,
  });
  const started = performance.now();
  let done = 0;
  let loss = 0;
  try {
    // Leaving the loop closes the generator, so when one thread fails the others stop too.
    const loops = threads.map(async (globals) => {
      for (const task of tasks) {
        signal?.throwIfAborted();
        const blockLoss = await pool.run({ ...task, globals });
        loss += (blockLoss - loss) / Math.min(++done, LOSS_MEMORY);
        const epoch = `epoch ${Math.ceil(done / blocks)} of ${epochs}`;
        if (!(loss <= maxLoss)) throw diverged(epoch, loss, options.rate(0));
        const speed = formatCount(Math.round((1000 * words * done) / blocks / (performance.now() - started)));
        onProgress?.({ stage: 'Training', done, total, note: `${epoch}, loss ${loss.toFixed(3)}, ${speed} words/s` });
      }
    });
    await Promise.all(loops);
    return loss;
  } finally {
    await pool.destroy();
  }
}

function* schedule(
  size: number,
  blockBytes: number,
  { epochs, seed, rate }: EpochOptions,
): Generator<Omit<BlockTask, 'globals'>> {
  const random = seededRandom(seed);
  const blocks = Math.ceil(size / blockBytes);
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const [done, block] of randomOrder(blocks, random).entries()) {
      const position = block * blockBytes;
      const bytes = Math.min(blockBytes, size - position);
      yield { position, bytes, rate: rate((epoch + done / blocks) / epochs), seed: random() * 2 ** 32 };
    }
  }
}

/** The numbers below `count`, shuffled by Fisher and Yates's method. */
export function randomOrder(count: number, random: () => number): Uint32Array {
  const order = new Uint32Array(count);
  for (let next = 0; next < count; next++) {
    const place = Math.floor(random() * (next + 1));
    order[next] = order[place];
    order[place] = next;
  }
  return order;
}

function diverged(epoch: string, loss: number, rate: number): WordwellError {
  const problem = `Training diverged in ${epoch}: the loss reached ${Number(loss.toPrecision(3))}.`;
  return new WordwellError('training_diverged', `${problem} Lower --lr from ${rate}.`);
}
