import { basename } from 'node:path';
import { float32Codec } from '../formats/codecs/float32.js';
import type { ModelRows } from '../formats/model-rows.js';
import { checkFreeSpace, createFolder, type FolderOptions } from '../store/atomic-folder.js';
import { DISK_PER_ROW_BYTE, writeStore } from '../store/build-store.js';
import type { Manifest } from '../store/manifest.js';
import { type CorpusOptions, encodeCorpus } from './corpus.js';
import { trainGlove } from './glove.js';
import { trainNegativeSampling } from './negative-sampling.js';
import { type Algorithm, resolveSettings, type Settings } from './settings.js';
import { SpillFile } from './spill-file.js';

/** Whatever is left out takes the reference tool's default. */
export type TrainOptions = Partial<Settings> & Partial<CorpusOptions>;

/** Trains on text files, plain or gzipped, and writes a store. A target that cannot be written is refused first. */
export function trainStore(
  algorithm: Algorithm,
  corpusPaths: string | readonly string[],
  target: string,
  options: TrainOptions & FolderOptions = {},
): Promise<Manifest> {
  const source = [corpusPaths].flat().map((path) => basename(path));
  return createFolder(target, options, async (folder) =>
    writeStore(await train(algorithm, corpusPaths, options, folder), folder, { ...options, source: source.join(', ') }),
  );
}

/**
 * The same, but the model stays in memory, as rows. `folder` is where they are bound for. Scratch files go there too,
 * since the system's temporary folder is often small or held in memory.
 */
export async function train(
  algorithm: Algorithm,
  corpusPaths: string | readonly string[],
  options: TrainOptions = {},
  folder?: string,
): Promise<ModelRows> {
  const settings = resolveSettings(algorithm, options);
  const { dim, window, epochs, minCount, maxWords, lr, seed } = settings;
  const { onProgress, signal } = options;
  const onPlanned = (rows: number): void => {
    if (folder) checkFreeSpace(folder, DISK_PER_ROW_BYTE * 4 * dim * rows);
  };
  return SpillFile.during(async (ids) => {
    const corpus = await encodeCorpus([corpusPaths].flat(), ids, { ...options, minCount, maxWords });
    const trainer = algorithm === 'glove' ? trainGlove : trainNegativeSampling;
    const trained = await trainer(corpus, settings, { onProgress, signal, onPlanned });
    return {
      dimensions: dim,
      vocabulary: corpus.vocabulary,
      counts: corpus.counts,
      codec: float32Codec(dim),
      wordRow: trained.wordRow,
      subwords: trained.subwords,
      facts: {
        ...corpus.facts,
        format: 'trained',
        settings: {
          algorithm,
          tokenizer: options.pretokenized ? 'whitespace' : 'wordwell',
          ...{ dim, ws: window, epoch: epochs, minCount, lr, seed },
          ...trained.settings,
          finalLoss: Number(trained.loss.toPrecision(4)),
        },
      },
    };
  }, folder);
}
