import { formatCount, WordwellError } from '../../errors.js';
import type { NgramSettings } from '../../subwords/ngrams.js';
import { FileCursor } from '../file-cursor.js';
import { MappedComposer } from '../mapped-composer.js';
import type { MappedFile } from '../mapped-file.js';
import { MAX_DIMENSIONS, type ModelRows, type Supervised } from '../model-rows.js';
import type { Vocabulary } from '../vocabulary.js';
import { ARG_NAMES, type Args, LOSSES, MODELS, VERSION } from './layout.js';
import { type Dictionary, readDictionary } from './read-dictionary.js';
import { type Matrix, readMatrix } from './read-matrix.js';

/** Far above real use. The work for one word or text grows with these, so a damaged value must not get through. */
const MAX_NGRAM = 1000;

const ARG_RANGES: Partial<Record<keyof Args, [min: number, max?: number]>> = {
  dim: [1, MAX_DIMENSIONS],
  wordNgrams: [0, MAX_NGRAM],
  loss: [1, LOSSES.length],
  model: [1, MODELS.length],
  bucket: [0],
  minn: [0],
  maxn: [0, MAX_NGRAM],
};

type InputRows = Pick<ModelRows, 'wordRow' | 'subwords'>;

/** Reads a .bin or .ftz file. Those from before May 2017 are `headerless`: no signature, pruning or quantising. */
export function readFastText(file: MappedFile, headerless: boolean): ModelRows {
  const cursor = new FileCursor(file);
  const version = headerless ? 0 : readVersion(cursor);
  const args = readArgs(cursor);
  const model = MODELS[args.model - 1];
  const isSupervised = model === 'supervised';
  // Old classifiers store a maxn that they never used.
  if (isSupervised && version < VERSION) args.maxn = 0;
  const dictionary = readDictionary(cursor, args.bucket, headerless);
  const { vocabulary, counts, labels, tokens, slots } = dictionary;
  if (isSupervised) cursor.check('the number of labels', labels.length, 1, 2 ** 31);

  cursor.part = 'input matrix';
  const quantized = !headerless && cursor.flag();
  if (quantized && !isSupervised) throw file.malformed('it is quantised, which only a supervised model can be');
  if (slots && !quantized) throw file.malformed('it is pruned, which only a quantised model can be');
  const input = readMatrix(cursor, vocabulary.size + (slots?.size ?? args.bucket), args.dim, quantized);
  const inputEnd = cursor.position;

  cursor.part = 'output matrix';
  const quantizedOutput = !headerless && cursor.flag() && quantized;
  const supervised = isSupervised ? readSupervised(cursor, args, dictionary, quantizedOutput) : undefined;
  // Word vectors never use it, and tools that slim a model down leave it empty.
  if (!isSupervised) cursor.skip(4 * cursor.int64('the number of rows') * cursor.int64('the number of columns'));
  if (cursor.position < file.size) {
    throw file.malformed(`the model ends at byte ${formatCount(cursor.position)} of ${formatCount(file.size)}`);
  }

  const { minn, maxn, bucket } = args;
  const ngrams = { minn, maxn, bucket, splitsEndOfSentence: headerless || undefined };
  let rows: InputRows = { wordRow: input.row };
  if (isSupervised && bucket > 0 && (maxn > 0 || args.wordNgrams > 1)) rows = rawRows(input, ngrams, dictionary);
  if (!isSupervised && bucket > 0 && maxn > 0) {
    const start = inputEnd - bucket * input.codec.rowBytes;
    const composer = new MappedComposer(file, { ...ngrams, start, rows: bucket, dimensions: args.dim });
    rows = finishedRows(input, composer, ngrams, vocabulary);
  }
  return {
    dimensions: args.dim,
    vocabulary,
    counts,
    codec: input.codec,
    ...rows,
    supervised,
    facts: {
      format: headerless ? 'fasttext-headerless' : 'fasttext',
      tokens,
      settings: { ...args, loss: LOSSES[args.loss - 1], model },
    },
  };
}

function readVersion(cursor: FileCursor): number {
  cursor.skip(4);
  const version = cursor.int32('the version', 11);
  if (version <= VERSION) return version;
  const message = `${cursor.file.name} is a version ${version} fastText file; the newest known is ${VERSION}.`;
  throw new WordwellError('unknown_format', `${message} Use its .vec file, or save it with fastText 0.9.`);
}

function readArgs(cursor: FileCursor): Args {
  const whole = ARG_NAMES.map((name) => [name, cursor.int32(name, ...(ARG_RANGES[name] ?? []))]);
  const t = cursor.float64();
  return { ...Object.fromEntries(whole), t: cursor.check('t', t, 0, Number.MAX_SAFE_INTEGER) };
}

function readSupervised(cursor: FileCursor, args: Args, dictionary: Dictionary, quantized: boolean): Supervised {
  const { dim, loss, wordNgrams } = args;
  const { labels, labelCounts } = dictionary;
  const { codec, row } = readMatrix(cursor, labels.length, dim, quantized);
  const output = new Float32Array(labels.length * dim);
  for (let label = 0; label < labels.length; label++) {
    codec.decode(row(label), 0, output.subarray(label * dim, (label + 1) * dim));
  }
  cursor.checkFinite(output);
  return { loss: LOSSES[loss - 1], wordNgrams, labels, labelCounts, output };
}

/** Prediction averages raw rows, so a classifier keeps them as they are. */
function rawRows(input: Matrix, settings: NgramSettings, { vocabulary, slots }: Dictionary): InputRows {
  const kept = slots && Uint32Array.from(slots.keys()).sort();
  const row = (bucket: number): Uint8Array => input.row(vocabulary.size + (slots?.get(bucket) ?? bucket));
  return { wordRow: input.row, subwords: { ...settings, kept, row } };
}

function finishedRows(
  input: Matrix,
  composer: MappedComposer,
  settings: NgramSettings,
  vocabulary: Vocabulary,
): InputRows {
  return {
    wordRow: (rank) => composer.compose(vocabulary.word(rank), input.row(rank)),
    subwords: { ...settings, row: (bucket) => composer.rowAt(bucket) },
  };
}
