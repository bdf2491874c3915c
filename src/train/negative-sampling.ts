import { formatCount } from '../errors.js';
import { bytesOf } from '../formats/codecs/float32.js';
import { roundUp } from '../kernels/wasm.js';
import type { Corpus } from './corpus.js';
import { runEpochs } from './epochs.js';
import { InputRows } from './input-rows.js';
import { writeKeepChances, writeNoiseTable } from './sampling.js';
import type { Settings } from './settings.js';
import { SharedKernel } from './shared-kernel.js';
import type { Randomizer, Trained, TrainJob } from './trainer.js';

const LANES = 4;
const BLOCK_BYTES = 1 << 18;
const TARGET_BYTES = 64;
const TERM_BYTES = 8;
/** How many times an untrained model's loss counts as divergence. */
const DIVERGED = 3;

interface Composer {
  composeWord(word: number, into: number): void;
}

/** Trains fastText or, with no n-grams, word2vec. */
export async function trainNegativeSampling(corpus: Corpus, settings: Settings, job: TrainJob): Promise<Trained> {
  const { vocabulary, counts, facts } = corpus;
  const { architecture, dim, window, negatives, sample, noisePower, minn, maxn, bucket, lr, epochs, seed } = settings;
  const plan = new InputRows(vocabulary, { minn, maxn, bucket }, { ownRows: true });
  const stride = roundUp(dim, 4);
  const rowBytes = 4 * stride;
  const cbow = architecture === 'cbow';
  // In skip-gram a lane has several true words, and too few noise words for all of them make the steps coarse.
  const draws = cbow ? negatives : 2 * negatives;
  const ringLength = 2 ** Math.ceil(Math.log2(LANES + 2 * window));
  const kernel = new SharedKernel({
    name: 'negative-sampling.threads',
    threads: settings.threads,
    shared: {
      ...plan.layout(stride),
      output: [Float32Array, vocabulary.size * stride],
      rowCounts: [Float32Array, vocabulary.size],
      keepChances: [Uint32Array, vocabulary.size],
      noise: [Uint32Array, 2 * vocabulary.size],
      vector: [Float32Array, stride],
    },
    scratch: {
      block: BLOCK_BYTES,
      lines: BLOCK_BYTES,
      hidden: LANES * rowBytes,
      steps: LANES * rowBytes,
      targets: TARGET_BYTES * (LANES + 2 * window + draws + 1),
      ring: cbow ? 2 * ringLength * rowBytes : 0,
      contextTerms: LANES * (2 * window + 1) * TERM_BYTES,
    },
    constants: { cbow: Number(cbow), window, negatives, draws, ringLength, rowBytes, vocabularySize: vocabulary.size },
    tooLarge: {
      what: `${formatCount(vocabulary.size)} words in ${formatCount(dim)} dimensions`,
      remedy: `Raise --min-count, or lower --max-words${maxn > 0 ? ', --bucket' : ''} or --dim.`,
    },
  });

  job.onPlanned(vocabulary.size + plan.usedBuckets.length);

  const { input, rowCounts, keepChances, noise, vector } = kernel.views;
  const { randomize, composeWord } = kernel.functions<Randomizer & Composer>();
  plan.writeTerms(kernel.views, stride);
  rowCounts.set(plan.rowCounts);
  writeKeepChances(counts, facts.tokens, sample, keepChances);
  writeNoiseTable(counts, noisePower, noise);
  randomize(input.byteOffset, input.length / stride, rowBytes, dim, 1 / dim, seed);

  const loss = await runEpochs(kernel, corpus.ids, {
    ...job,
    epochs,
    seed,
    exampleBytes: 4,
    words: facts.tokens,
    rate: (share) => lr * (1 - share),
    maxLoss: DIVERGED * (1 + negatives) * Math.LN2,
  });
  const row = bytesOf(vector.subarray(0, dim));
  return {
    wordRow(rank: number): Uint8Array {
      composeWord(rank, vector.byteOffset);
      return row;
    },
    subwords: maxn > 0 ? plan.subwords(input, stride, dim) : undefined,
    settings: { model: architecture, loss: 'ns', neg: negatives, t: sample, noisePower, minn, maxn, bucket },
    loss,
  };
}
