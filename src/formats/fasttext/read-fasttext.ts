import { formatCount, WordwellError } from '../../errors.js';
import { RowSum } from '../../kernels/row-sum.js';
import { addNgramRows, type Buckets } from '../../subwords/compose.js';
import { bytesOf } from '../codecs/float32.js';
import { FileCursor } from '../file-cursor.js';
import type { MappedFile } from '../mapped-file.js';
import { MAX_DIMENSIONS, type ModelRows, type SubwordRows, type Supervised } from '../model-rows.js';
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

  cursor.part = 'output matrix';
  const quantizedOutput = !headerless && cursor.flag() && quantized;
  const supervised = isSupervised ? readSupervised(cursor, args, dictionary, quantizedOutput) : undefined;
  // Word vectors never use it, and tools that slim a model down leave it empty.
  if (!isSupervised) cursor.skip(4 * cursor.int64('the number of rows') * cursor.int64('the number of columns'));
  if (cursor.position < file.size) {
    throw file.malformed(`the model ends at byte ${formatCount(cursor.position)} of ${formatCount(file.size)}`);
  }

  const hashes = args.bucket > 0 && (args.maxn > 0 || (isSupervised && args.wordNgrams > 1));
  const subwords = hashes ? subwordRows(input, args, dictionary) : undefined;
  return {
    dimensions: args.dim,
    vocabulary,
    counts,
    codec: input.codec,
    wordRow: subwords && !isSupervised ? composer(input, vocabulary, subwords, args.dim) : input.row,
    subwords,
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

function subwordRows(input: Matrix, { minn, maxn, bucket }: Args, { vocabulary, slots }: Dictionary): SubwordRows {
  const words = vocabulary.size;
  if (!slots) return { minn, maxn, bucket, row: (index) => input.row(words + index) };
  const kept = Uint32Array.from(slots.keys()).sort();
  return { minn, maxn, bucket, kept, row: (index) => input.row(words + (slots.get(index) as number)) };
}

/** A word's vector is the mean of its own row and those of its n-grams. */
function composer(input: Matrix, vocabulary: Vocabulary, subwords: SubwordRows, dimensions: number): Matrix['row'] {
  const sum = new RowSum(dimensions);
  const row = bytesOf(sum.row);
  const mean = bytesOf(sum.mean());
  const buckets: Buckets = {
    ...subwords,
    read(bucket: number): boolean {
      row.set(subwords.row(bucket));
      return true;
    },
  };
  return (rank) => {
    sum.reset();
    row.set(input.row(rank));
    sum.add();
    addNgramRows(vocabulary.word(rank), buckets, sum);
    sum.mean();
    return mean;
  };
}
