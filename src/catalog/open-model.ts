import { existsSync } from 'node:fs';
import { WordwellError } from '../errors.js';
import type { Model } from '../model/model.js';
import type { JobOptions } from '../progress.js';
import { Store } from '../store/store.js';
import { cachedStorePath, defaultCacheDir, removeCached, removeSuperseded } from './cache.js';
import { ABILITY_NAMES, type Abilities, openServed, type Served } from './served.js';
import { pathOrStarter, requirePath, type Source, sourceAt } from './sources.js';

export interface OpenOptions extends JobOptions {
  /** Where model files are imported to. By default `WORDWELL_CACHE_DIR`, or else `~/.cache/wordwell`. */
  readonly cacheDir?: string;
}

export type Importer = (file: string, target: string, options: JobOptions) => Promise<unknown>;

const importHere: Importer = async (...job) => (await import('./import-model.js')).importModel(...job);

/** The folder to open for a source. A file is imported on first use, and again when it changes. */
export async function folderFor(source: Source, options: OpenOptions, importer = importHere): Promise<string> {
  if (!source.isFile) return source.path;
  const folder = cachedStorePath(source.path, source.stamp, options.cacheDir ?? defaultCacheDir());
  if (await isUsable(folder)) return folder;
  await importer(source.path, folder, { onProgress: options.onProgress, signal: options.signal }).catch((error) => {
    if (error.code !== 'already_exists') throw error; // Another process got there first.
  });
  removeSuperseded(folder);
  return folder;
}

/** A damaged store in the cache is only a copy, so it is thrown away and made again. */
async function isUsable(cached: string): Promise<boolean> {
  if (!existsSync(cached)) return false;
  try {
    await Store.open(cached).close();
    return true;
  } catch (error) {
    if (!(error instanceof WordwellError)) throw error;
    removeCached(cached);
    return false;
  }
}

/** The one model that a path names. */
function requireSource(path: string): Source {
  const source = sourceAt(pathOrStarter(path));
  if (source) return source;
  requirePath(path);
  throw new WordwellError(
    'unknown_format',
    `${path} is a folder, but not a store. Name a model file or a store in it.`,
  );
}

/** Opens a store, or any fastText, word2vec or GloVe file. */
export async function openModel(path: string, options: OpenOptions = {}): Promise<Model> {
  return requireAbility(await openAny(path, options), 'words');
}

/** Opens a model of any kind. */
export async function openAny(path: string, options: OpenOptions = {}): Promise<Served> {
  const source = requireSource(path);
  return openServed(await folderFor(source, options), source.name);
}

export function requireAbility<A extends keyof Abilities>(served: Served, ability: A): Abilities[A] {
  const able: Partial<Abilities> = served;
  if (able[ability]) return able[ability] as Abilities[A];
  throw new WordwellError('unsupported', `${served.name} (${served.info.kind}) cannot ${ABILITY_NAMES[ability]}.`);
}
