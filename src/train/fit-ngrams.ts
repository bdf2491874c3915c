import { formatCount } from '../errors.js';
import type { SubwordRows } from '../formats/model-rows.js';
import type { Vocabulary } from '../formats/vocabulary.js';
import { usableCpus } from '../kernels/cpus.js';
import { seededRandom } from '../kernels/random.js';
import { roundUp } from '../kernels/wasm.js';
import type { JobOptions } from '../progress.js';
import type { NgramSettings } from '../subwords/ngrams.js';
import { randomOrder, runEpochs } from './epochs.js';
import { InputRows } from './input-rows.js';
import { SharedKernel } from './shared-kernel.js';
import { SpillFile } from './spill-file.js';

const EPOCHS = 5;
/** The share of a word's error that its first step removes. */
const RATE = 0.5;
const BLOCK_EXAMPLES = 1024;
/** An example is a word's id, padded to this many numbers, and then its vector. */
const VECTOR_START = 4;

export interface FitOptions extends JobOptions {
  readonly threads?: number;
  /** Where the examples are kept; by default, the system's temporary folder. */
  readonly scratchDir?: string;
}

/** Words and the vectors that their n-grams should compose to. */
export interface Targets {
  readonly dimensions: number;
  readonly vocabulary: Vocabulary;
  vector(index: number, into: Float32Array): void;
}

/**
 * Fits n-gram rows so that each word's mean of them comes near its vector. Stopping after a few epochs, with a falling
 * rate, keeps rare n-grams from memorising their words.
 */
export async function fitNgrams(
  targets: Targets,
  ngrams: NgramSettings,
  options: FitOptions = {},
): Promise<SubwordRows> {
  const { dimensions, vocabulary } = targets;
  const { threads = usableCpus(), onProgress, signal } = options;
  const plan = new InputRows(vocabulary, ngrams, { ownRows: false });
  const stride = roundUp(dimensions, 4);
  const exampleLength = VECTOR_START + stride;
  const kernel = new SharedKernel({
    name: 'fit-ngrams.threads',
    threads,
    shared: plan.layout(stride),
    scratch: { block: 4 * exampleLength * BLOCK_EXAMPLES, step: 4 * stride },
    constants: { rowBytes: 4 * stride },
    tooLarge: {
      what: `The n-grams of ${formatCount(vocabulary.size)} words in ${formatCount(dimensions)} dimensions`,
      remedy: 'Use fewer words, with --limit.',
    },
  });
  plan.writeTerms(kernel.views, stride);

  await SpillFile.during((examples) => {
    const block = new Float32Array(exampleLength * BLOCK_EXAMPLES);
    const ids = new Uint32Array(block.buffer);
    const order = randomOrder(vocabulary.size, seededRandom(0));
    for (let first = 0; first < order.length; first += BLOCK_EXAMPLES) {
      let at = 0;
      for (const word of order.subarray(first, first + BLOCK_EXAMPLES)) {
        ids[at] = word;
        targets.vector(word, block.subarray(at + VECTOR_START, at + VECTOR_START + dimensions));
        at += exampleLength;
      }
      examples.append(block.subarray(0, at));
    }
    return runEpochs(kernel, examples, {
      onProgress,
      signal,
      epochs: EPOCHS,
      seed: 0,
      exampleBytes: 4 * exampleLength,
      words: vocabulary.size,
      rate: (share) => RATE * (1 - share),
      maxLoss: Number.MAX_VALUE,
    });
  }, options.scratchDir);
  return plan.subwords(kernel.views.input, stride, dimensions);
}
