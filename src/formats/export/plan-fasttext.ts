import { formatCount } from '../../errors.js';
import { bytesOf } from '../codecs/float32.js';
import { quantizerBytes } from '../codecs/pq.js';
import { ARG_NAMES, type Args, LOSSES, MAGIC, MODELS, VERSION } from '../fasttext/layout.js';
import type { ModelRows } from '../model-rows.js';
import { type OutputWords, outputWords } from './output-words.js';
import { RowDecoder } from './row-decoder.js';
import { type FilePlan, literal, put, type Section } from './sections.js';

/** fastText's own, for what a model does not record. They matter only to further training. */
const DEFAULT_ARGS = { ws: 5, epoch: 5, minCount: 5, neg: 5, lrUpdateRate: 100, t: 1e-4 };

const flag = (value: boolean): Uint8Array => Uint8Array.of(Number(value));
const int32 = (...values: number[]): Uint8Array => bytesOf(Int32Array.from(values));
const int64 = (...values: number[]): Uint8Array => bytesOf(BigInt64Array.from(values, (x) => BigInt(Math.round(x))));

/** Plans a version 12 .bin file. A quantised classifier keeps its codes, which makes it a .ftz. */
export function planFastText(rows: ModelRows): FilePlan {
  const { dimensions, subwords, supervised } = rows;
  const words = outputWords(rows.vocabulary, (word) =>
    word.includes(0) ? Buffer.from(word.map((byte) => byte || 0x5f)) : undefined,
  );
  // fastText takes a pruned model only if it is quantised, and gensim takes neither.
  const quantized = supervised !== undefined && rows.codec.encoding === 'pq';
  const kept = quantized ? subwords?.kept : undefined;
  const args = argsOf(rows);
  const outputRows = supervised?.labels.length ?? words.ranks.length;
  const sections = [
    literal(int32(MAGIC, VERSION, ...ARG_NAMES.map((name) => args[name])), bytesOf(Float64Array.of(args.t))),
    ...dictionary(rows, words, kept),
    literal(flag(quantized)),
    ...(quantized ? quantizedInput(rows, words) : denseInput(rows, words)),
    literal(flag(false), int64(outputRows, dimensions)),
    // No vector depends on an unsupervised model's output rows, so a store drops them. Training starts them at zero.
    supervised ? literal(bytesOf(supervised.output)) : zeros(outputRows, 4 * dimensions),
  ];

  const losses = [...words.losses];
  if (!quantized && subwords?.kept && !subwords.sparse) {
    const pruned = `${formatCount(subwords.bucket - subwords.kept.length)} pruned n-gram rows are written as zeros`;
    losses.push(`The ${pruned}, so an unknown word that has such an n-gram keeps its direction but comes out shorter.`);
  }
  return { words: words.ranks.length, sections, losses };
}

function argsOf({ dimensions, subwords, supervised, facts: { settings = {} } }: ModelRows): Args {
  const recorded = Object.entries(settings).filter(([, value]) => typeof value === 'number');
  const loss = supervised?.loss ?? (settings.loss === 'hs' ? 'hs' : 'ns');
  const model = supervised ? 'supervised' : settings.model === 'cbow' ? 'cbow' : 'skipgram';
  return {
    ...DEFAULT_ARGS,
    ...Object.fromEntries(recorded),
    dim: dimensions,
    wordNgrams: (subwords && supervised?.wordNgrams) ?? 1,
    loss: LOSSES.indexOf(loss) + 1,
    model: MODELS.indexOf(model) + 1,
    bucket: subwords?.bucket ?? 0,
    minn: subwords?.minn ?? 0,
    maxn: subwords?.maxn ?? 0,
  };
}

function dictionary(rows: ModelRows, { ranks, longest, word }: OutputWords, kept: Uint32Array | undefined): Section[] {
  const { counts, facts } = rows;
  const { labels = [], labelCounts = [] } = rows.supervised ?? {};
  const countOf = (rank: number): number => Math.round(counts?.[rank] ?? 1);
  const tokens = facts.tokens ?? ranks.reduce((sum, rank) => sum + countOf(rank), 0);
  const labelEntry = (label: string, index: number): Uint8Array =>
    Buffer.concat([Buffer.from(`${label}\0`), int64(labelCounts[index]), flag(true)]);
  return [
    literal(int32(ranks.length + labels.length, ranks.length, labels.length), int64(tokens, kept?.length ?? -1)),
    {
      count: ranks.length,
      maxBytes: longest + 10,
      // The NUL after the word and the type after the count are both zeros.
      write: (index, into, at) =>
        into.writeBigInt64LE(BigInt(countOf(ranks[index])), put(word(ranks[index]), into, at) + 1) + 1,
    },
    literal(Buffer.concat(labels.map(labelEntry))),
    { count: kept?.length ?? 0, maxBytes: 8, write: (slot, into, at) => put(int32(kept?.[slot] ?? 0, slot), into, at) },
  ];
}

function denseInput(rows: ModelRows, { ranks, word }: OutputWords): Section[] {
  const decoder = new RowDecoder(rows);
  // The buckets as fastText will see them: all there, and none used for `</s>`.
  const buckets = decoder.buckets && { ...decoder.buckets, sparse: true, splitsEndOfSentence: false };
  const row = new Float32Array(rows.dimensions);
  const bytes = bytesOf(row);
  return [
    literal(int64(ranks.length + (buckets?.bucket ?? 0), rows.dimensions)),
    {
      count: ranks.length,
      maxBytes: bytes.length,
      write: (index, into, at) => put(bytesOf(decoder.ownRow(ranks[index], word(ranks[index]), buckets)), into, at),
    },
    {
      count: buckets?.bucket ?? 0,
      maxBytes: bytes.length,
      write: (bucket, into, at) => (buckets?.read(bucket, row) ? put(bytes, into, at) : at + bytes.length),
    },
  ];
}

function quantizedInput({ codec, dimensions, subwords, wordRow }: ModelRows, { ranks }: OutputWords): Section[] {
  const count = ranks.length + (subwords?.kept?.length ?? subwords?.bucket ?? 0);
  const rowAt = (index: number): Uint8Array => {
    const slot = index - ranks.length;
    return subwords && slot >= 0 ? subwords.row(subwords.kept?.[slot] ?? slot) : wordRow(ranks[index]);
  };
  const columns = (start: number, end: number): Section => ({
    count,
    maxBytes: end - start,
    write: (index, into, at) => put(rowAt(index).subarray(start, end), into, at),
  });
  const quantizer = codec.parameters.subarray(0, quantizerBytes(dimensions));
  const normQuantizer = codec.parameters.subarray(quantizer.length);
  const hasNorms = normQuantizer.length > 0;
  const parts = codec.rowBytes - Number(hasNorms);
  return [
    literal(flag(hasNorms), int64(count, dimensions), int32(count * parts)),
    columns(0, parts),
    literal(quantizer),
    ...(hasNorms ? [columns(parts, parts + 1), literal(normQuantizer)] : []),
  ];
}

function zeros(count: number, bytes: number): Section {
  return { count, maxBytes: bytes, write: (_, __, at) => at + bytes };
}
