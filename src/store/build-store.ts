import { createHash, type Hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount, quote, WordwellError } from '../errors.js';
import { bytesOf } from '../formats/codecs/float32.js';
import type { ModelRows, SubwordRows } from '../formats/model-rows.js';
import { RowSum } from '../kernels/row-sum.js';
import type { JobOptions } from '../progress.js';
import { languageOfWords } from '../text/language.js';
import { wordText } from '../text/word-text.js';
import { checkFreeSpace, type FolderOptions } from './atomic-folder.js';
import { keepsArray } from './bucket-rows.js';
import { type DistinctWords, distinctWords } from './distinct-words.js';
import { getsLists, type IndexOptions, writeIndex } from './index-file.js';
import { bucketKey, wordKey } from './keys.js';
import { FILES, FORMAT_VERSION, type Manifest } from './manifest.js';
import { Store } from './store.js';
import { describeFile, describeFiles, type FileChecks, MANIFEST } from './stored-files.js';
import { type TableContent, writeTable } from './table-writer.js';
import { measureText, type TextStatistics } from './text-statistics.js';
import { ROW_START, writeEntry } from './word-record.js';

const LANGUAGE_SAMPLE = 300;
export const DISK_PER_ROW_BYTE = 1.2;
/** Below this many words, an index that would outweigh quantised rows is made on first use instead. */
const MIN_INDEXED_QUANTISED_WORDS = 200_000;

export interface BuildOptions extends FolderOptions, IndexOptions {
  /** Keep only this many of the most frequent words. */
  readonly limit?: number;
  /** The name of the file that the rows come from. */
  readonly source?: string;
  readonly sourceSha256?: string;
  /** The parent's figures, for a part of a model that must embed texts just as the whole does. */
  readonly inherit?: { readonly tokens: number; readonly text: TextStatistics };
  /** Whether to write the neighbour index. Without it, each process makes its own on first use. */
  readonly index?: boolean;
}

/** Fills a folder from `createFolder`. */
export async function writeStore(rows: ModelRows, folder: string, options: BuildOptions): Promise<Manifest> {
  if (rows.supervised && options.limit !== undefined && options.limit < rows.vocabulary.size) {
    const problem = 'This model is a classifier, and dropping words would change its predictions';
    throw new WordwellError('invalid_request', `${problem}. Leave out --limit.`);
  }
  const words = distinctWords(rows, options.limit);
  const draft = draftManifest(rows, words, options);
  const neighborLists = options.index === undefined && getsLists(draft, options.neighborLists);
  const rowCount = draft.words + (draft.subwords?.rows ?? 0);
  // Mixed rows are mostly far shorter than `rowBytes`, so their maker does this check.
  if (draft.encoding !== 'mixed') checkFreeSpace(folder, DISK_PER_ROW_BYTE * rows.codec.rowBytes * rowCount);

  const fingerprint = createHash('sha256');
  const { dimensions, encoding, subwords, supervised, facts } = draft;
  const settings = [dimensions, encoding, subwords, supervised, facts.language, facts.lowercase, options.inherit];
  fingerprint.update(JSON.stringify(settings));
  writeSmallFiles(folder, rows, words, fingerprint);
  await writeTable(join(folder, FILES.words), wordsTable(rows, words), fingerprint, options);

  const bucketFile = keepsArray(rows.codec) ? FILES.bucketArray : FILES.bucketTable;
  const writeBuckets = async (job: JobOptions): Promise<void> => {
    if (!rows.subwords) return;
    await writeTable(join(folder, bucketFile), bucketsTable(rows, rows.subwords), fingerprint, job);
  };
  // A supervised model's vectors are composed on reading, so they need the buckets; others can overlap with them.
  if (supervised) await writeBuckets(options);
  const store = Store.unfinished(folder, draft);
  const abort = new AbortController();
  const job = { ...options, signal: AbortSignal.any([abort.signal, ...(options.signal ? [options.signal] : [])]) };
  const indexed =
    options.index ?? (neighborLists || encoding === 'float32' || draft.words >= MIN_INDEXED_QUANTISED_WORDS);
  const meanwhile = async (): Promise<[TextStatistics, FileChecks]> => {
    const checked: FileChecks = { [FILES.words]: await describeFile(folder, FILES.words) };
    if (!supervised) await writeBuckets(job);
    if (rows.subwords) checked[bucketFile] = await describeFile(folder, bucketFile);
    return [options.inherit?.text ?? measureText(store), checked];
  };
  const tasks = [indexed ? writeIndex(store, { ...job, neighborLists }) : undefined, meanwhile()] as const;
  try {
    const [index, [text, checked]] = await Promise.all(tasks);
    options.onProgress?.({ stage: 'Finishing', done: 0, total: 1 });
    const files = await describeFiles(folder, checked);
    const manifest = { ...draft, fingerprint: fingerprint.digest('hex').slice(0, 16), text, index, files };
    writeFileSync(join(folder, MANIFEST), `${JSON.stringify(manifest)}\n`);
    return manifest;
  } finally {
    abort.abort();
    await Promise.allSettled(tasks);
    await store.close();
  }
}

/** It lacks `text`, which is measured from the written rows. */
function draftManifest(rows: ModelRows, words: DistinctWords, options: BuildOptions): Manifest {
  const { vocabulary, repeats } = words;
  const { subwords, supervised, facts } = rows;
  const frequent = Array.from({ length: Math.min(vocabulary.size, LANGUAGE_SAMPLE) }, (_, rank) =>
    wordText(vocabulary.word(rank)),
  );
  const repeatNote = `${formatCount(repeats)} repeated ${repeats === 1 ? 'word was' : 'words were'} left out; the first of each is kept.`;
  return {
    formatVersion: FORMAT_VERSION,
    kind: 'words',
    fingerprint: '',
    created: new Date().toISOString(),
    source: options.source,
    sourceSha256: options.sourceSha256,
    dimensions: rows.dimensions,
    words: vocabulary.size,
    encoding: rows.codec.encoding,
    tokens: options.inherit?.tokens ?? words.tokens,
    subwords: subwords && {
      minn: subwords.minn,
      maxn: subwords.maxn,
      bucket: subwords.bucket,
      sparse: subwords.sparse,
      splitsEndOfSentence: subwords.splitsEndOfSentence,
      rows: subwords.kept?.length ?? subwords.bucket,
    },
    supervised: supervised && {
      loss: supervised.loss,
      wordNgrams: supervised.wordNgrams,
      labels: [...supervised.labels],
      labelCounts: [...supervised.labelCounts],
    },
    facts: {
      ...facts,
      language: facts.language ?? (options.inherit ? undefined : languageOfWords(frequent)),
      countsEstimated: rows.counts ? facts.countsEstimated : true,
      notes: [...(facts.notes ?? []), ...(repeats > 0 ? [repeatNote] : [])],
    },
    files: {},
  } as Manifest;
}

function writeSmallFiles(folder: string, rows: ModelRows, { vocabulary }: DistinctWords, fingerprint: Hash): void {
  const files = {
    [FILES.vocabulary]: Buffer.concat([bytesOf(vocabulary.offsets), vocabulary.bytes]),
    [FILES.codec]: rows.codec.parameters,
    [FILES.output]: bytesOf(rows.supervised?.output ?? new Float32Array(0)),
    [FILES.keptBuckets]: bytesOf(rows.subwords?.kept ?? new Uint32Array(0)),
  };
  for (const [name, bytes] of Object.entries(files)) {
    fingerprint.update(bytes);
    if (bytes.length > 0 && (name !== FILES.keptBuckets || keepsArray(rows.codec)))
      writeFileSync(join(folder, name), bytes);
  }
}

function wordsTable(rows: ModelRows, { vocabulary, keyOrder, sourceRanks, counts }: DistinctWords): TableContent {
  const isSound = finiteCheck(rows);
  return {
    stage: 'Writing words',
    count: vocabulary.size,
    valueBytes: ROW_START + rows.codec.rowBytes,
    key: (index) => wordKey(vocabulary.word(keyOrder[index])),
    writeValue(index, into, at): number {
      const rank = keyOrder[index];
      const row = rows.wordRow(sourceRanks[rank]);
      if (!isSound(row)) throw notFinite(`word ${sourceRanks[rank] + 1}, ${quote(wordText(vocabulary.word(rank)))},`);
      writeEntry(rank, counts[rank], into, at);
      into.set(row, at + ROW_START);
      return ROW_START + row.length;
    },
  };
}

function bucketsTable(rows: ModelRows, subwords: SubwordRows): TableContent {
  const isSound = finiteCheck(rows);
  const bucketAt = (index: number): number => subwords.kept?.[index] ?? index;
  return {
    stage: 'Writing n-grams',
    count: subwords.kept?.length ?? subwords.bucket,
    valueBytes: rows.codec.rowBytes,
    valuesOnly: keepsArray(rows.codec),
    key: (index) => bucketKey(bucketAt(index)),
    writeValue(index, into, at): number {
      const row = subwords.row(bucketAt(index));
      if (!isSound(row)) throw notFinite(`n-gram bucket ${bucketAt(index)}`);
      into.set(row, at);
      return row.length;
    },
  };
}

function finiteCheck({ codec, dimensions }: ModelRows): (row: Uint8Array) => boolean {
  const scratch = new RowSum(dimensions);
  return (row) => {
    codec.decode(row, 0, scratch.row);
    return scratch.rowIsFinite();
  };
}

function notFinite(what: string): WordwellError {
  const remedy = 'The file is damaged or its training diverged; download or train it again.';
  return new WordwellError('malformed_file', `The vector of ${what} holds NaN or infinity. ${remedy}`);
}
