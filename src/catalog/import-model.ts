import { basename } from 'node:path';
import { WordwellError } from '../errors.js';
import { modelName } from '../formats/model-name.js';
import type { ModelRows } from '../formats/model-rows.js';
import { openModelFile } from '../formats/open-model-file.js';
import { checkTarget, createFolder, type FolderOptions } from '../store/atomic-folder.js';
import { writeStore } from '../store/build-store.js';
import type { IndexOptions } from '../store/index-file.js';
import { isStore } from '../store/is-store.js';
import type { Manifest } from '../store/manifest.js';
import { languageCode, languageOfName } from '../text/language.js';
import { stampOf } from './cache.js';
import { requirePath } from './sources.js';

export interface ImportOptions extends FolderOptions, IndexOptions {
  /** A code such as `tr`. By default it comes from the file's name or its vocabulary. */
  readonly language?: string;
  /** Keep only this many of the most frequent words. */
  readonly limit?: number;
  /** Which file to read from a zip that holds several models. */
  readonly member?: string;
  /** Fit n-gram rows to a model that has none, so that unknown words get a vector too. */
  readonly learnSubwords?: boolean;
  /** @internal */
  readonly sourceSha256?: string;
}

/** Builds a store from a fastText, word2vec or GloVe file. */
export async function importModel(file: string, target: string, options: ImportOptions = {}): Promise<Manifest> {
  requirePath(file);
  if (isStore(file)) {
    throw new WordwellError('unknown_format', `${file} is a store already, and needs no import. Serve it as it is.`);
  }
  checkTarget(target, options);
  const language = options.language ? languageCode(options.language) : languageOfName(modelName(file));
  return createFolder(target, options, async (folder) => {
    const stamp = stampOf(file);
    // Unpacked beside the store, since the temporary folder is often small or held in memory.
    const source = await openModelFile(file, { ...options, scratchDir: folder });
    try {
      let rows: ModelRows = { ...source, facts: { ...source.facts, language } };
      if (options.learnSubwords) {
        const { learnSubwords } = await import('../train/learn-subwords.js');
        rows = await learnSubwords(rows, { ...options, scratchDir: folder });
      }
      const manifest = await writeStore(rows, folder, { ...options, source: basename(file) });
      if (stampOf(file) === stamp) return manifest;
      throw new WordwellError('malformed_file', `${file} changed while it was read. Import it once it is complete.`);
    } finally {
      source.close();
    }
  });
}
