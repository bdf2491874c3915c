import { formatCount } from '../errors.js';
import { bytesOf } from '../formats/codecs/float32.js';
import { roundUp } from '../kernels/wasm.js';
import { countCooccurrences, GROUP_CONTEXTS, GROUP_LENGTH } from './cooccurrences.js';
import type { Corpus } from './corpus.js';
import { runEpochs } from './epochs.js';
import type { Settings } from './settings.js';
import { SharedKernel } from './shared-kernel.js';
import { SpillFile } from './spill-file.js';
import type { Randomizer, Trained, TrainJob } from './trainer.js';

const GROUP_BYTES = 4 * GROUP_LENGTH;
const BLOCK_GROUPS = 1 << 14;
/** An untrained model errs by the logarithm of a count, so its cost, half the square of that, stays far below this. */
const MAX_COST = 1000;

/** Trains GloVe. A word's vector is the sum of its word and context vectors. */
export async function trainGlove(corpus: Corpus, settings: Settings, job: TrainJob): Promise<Trained> {
  const { dim, lr, xMax, alpha, epochs, seed } = settings;
  const { size } = corpus.vocabulary;
  const width = roundUp(dim, 4);
  // A row is a vector, its sums of squared gradients, a bias and the bias's sum.
  const stride = roundUp(2 * width + 2, 4);
  const kernel = new SharedKernel({
    name: 'glove.threads',
    threads: settings.threads,
    shared: { words: [Float32Array, size * stride], contexts: [Float32Array, size * stride] },
    scratch: { block: BLOCK_GROUPS * GROUP_BYTES, errors: 8 * GROUP_CONTEXTS },
    constants: { vectorBytes: 4 * width, rowBytes: 4 * stride, xMax, alpha },
    tooLarge: {
      what: `${formatCount(size)} words in ${formatCount(dim)} dimensions`,
      remedy: 'Raise --min-count, or lower --max-words or --dim.',
    },
  });
  job.onPlanned(size);
  const { words, contexts } = kernel.views;
  const { randomize } = kernel.functions<Randomizer>();
  for (const [side, matrix] of [words, contexts].entries()) {
    randomize(matrix.byteOffset, size, 4 * stride, dim, 0.5 / dim, seed + side);
    for (let sums = width; sums < matrix.length; sums += stride)
      matrix.fill(1, sums, sums + width)[sums + width + 1] = 1;
  }

  const loss = await SpillFile.during(async (groups) => {
    await countCooccurrences(corpus, groups, { ...job, ...settings });
    const schedule = { epochs, seed, exampleBytes: GROUP_BYTES, rate: () => lr, maxLoss: MAX_COST };
    return runEpochs(kernel, groups, { ...job, ...schedule, words: corpus.facts.tokens });
  }, corpus.ids.folder);
  const vector = new Float32Array(dim);
  return {
    wordRow(rank: number): Uint8Array {
      for (let at = 0; at < dim; at++) vector[at] = words[rank * stride + at] + contexts[rank * stride + at];
      return bytesOf(vector);
    },
    settings: { xMax, alpha },
    loss,
  };
}
