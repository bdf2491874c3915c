import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { BaseModel } from '../classify/head-store.js';
import { WordwellError } from '../errors.js';
import type { Embedder } from '../model/embedder.js';
import type { Model } from '../model/model.js';
import type { TransformerOptions } from '../model/transformer/transformer.js';
import type { JobOptions } from '../progress.js';
import { Store } from '../store/store.js';
import { cachedStorePath, defaultCacheDir, removeCached, tidyCache } from './cache.js';
import { hubFolder, isHubName } from './hub.js';
import { ABILITY_NAMES, type Abilities, openServed, type Served } from './served.js';
import { pathOrStarter, type Source, sourceAt } from './sources.js';

export interface OpenOptions extends JobOptions, TransformerOptions {
  /** Where model files are imported to. By default `WORDWELL_CACHE_DIR`, or else `~/.cache/wordwell`. */
  readonly cacheDir?: string;
  /** For a trained classifier, where its base model is. By default where it was, or else beside the classifier. */
  readonly model?: string;
}

export interface Opened extends Served {
  readonly folder: string;
  /** Where a trained classifier found its base model, once it has been used. */
  baseFolder(): Promise<string | undefined>;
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
  tidyCache(folder, source.path);
  return folder;
}

/** A damaged store in the cache is only a copy, so it is thrown away and made again. */
async function isUsable(cached: string): Promise<boolean> {
  if (!existsSync(cached)) return false;
  try {
    await Store.open(cached).close();
    return true;
  } catch (error) {
    if (!(error instanceof WordwellError) || error.code === 'not_found') throw error; // TMPDIR's fault, not its own.
    removeCached(cached);
    return false;
  }
}

/** The one model that a path names. */
function requireSource(path: string): Source {
  const source = sourceAt(pathOrStarter(path));
  if (source) return source;
  if (!existsSync(path)) {
    const expected = 'A model was expected there: a store, a model file or "starter".';
    throw new WordwellError('not_found', `${path} does not exist. ${expected}`);
  }
  throw new WordwellError(
    'unknown_format',
    `${path} is a folder, but not a store. Name a model file or a store in it.`,
  );
}

/** Opens a store, or any fastText, word2vec or GloVe file. */
export async function openModel(path: string, options: OpenOptions = {}): Promise<Model> {
  const served = await openAny(path, options);
  if (!served.words) await served.close();
  return requireAbility(served, 'words');
}

/** Opens anything that embeds texts: word vectors, or a transformer encoder. */
export async function openEmbedder(
  path: string,
  options: OpenOptions = {},
): Promise<Embedder & { readonly name: string; close(): Promise<void> }> {
  const served = await openAny(path, options);
  if (!served.embedder) await served.close();
  return Object.assign(requireAbility(served, 'embedder'), { name: served.name, close: served.close });
}

/** Opens a model of any kind. */
export async function openAny(path: string, options: OpenOptions = {}): Promise<Opened> {
  const source = requireSource(isHubName(path) ? await hubFolder(path, options) : path);
  const folder = await folderFor(source, options);
  let base: Promise<Opened | undefined> | undefined;
  const findBase = (wanted: BaseModel): typeof base => (base ??= openBase(wanted, folder, options));
  const served = await openServed(folder, source.name, { maxTokens: options.maxTokens, findBase });
  async function close(): Promise<void> {
    await served.close();
    await (await base?.catch(() => undefined))?.close();
  }
  return { ...served, folder, baseFolder: async () => (await base)?.folder, close };
}

/** The first place that holds the base model, or else the last that holds any. */
async function openBase(base: BaseModel, head: string, { model, cacheDir }: OpenOptions): Promise<Opened | undefined> {
  const usual = [base.path, join(dirname(head), basename(base.path))];
  const places = model ? [model] : usual.filter((place) => isHubName(place) || existsSync(pathOrStarter(place)));
  let found: Opened | undefined;
  for (const place of places) {
    await found?.close();
    found = await openAny(place, { cacheDir, maxTokens: base.maxTokens });
    if (found.fingerprint === base.fingerprint) break;
  }
  return found;
}

export function requireAbility<A extends keyof Abilities>(served: Served, ability: A): Abilities[A] {
  const able: Partial<Abilities> = served;
  if (able[ability]) return able[ability] as Abilities[A];
  throw new WordwellError('unsupported', `${served.name} (${served.info.kind}) cannot ${ABILITY_NAMES[ability]}.`);
}
