import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WordwellError } from '../errors.js';
import { hasModelEnding, modelName } from '../formats/model-name.js';
import { MANIFEST } from '../store/stored-files.js';
import { stampOf } from './cache.js';
import { folderStamp } from './kinds.js';

export const STARTER = fileURLToPath(new URL('../../models/starter.wordwell', import.meta.url));
const NOT_MODELS = /^\.|readme|licen[cs]e|notice/i;

/** A model on disk, as it is right now. */
export interface Source {
  readonly name: string;
  readonly path: string;
  /** A file must be imported first; a folder opens as it is. */
  readonly isFile: boolean;
  readonly stamp: string;
}

/** `starter` is the packaged model, unless a file has that name. */
export const pathOrStarter = (path: string): string => (path === 'starter' && !existsSync(path) ? STARTER : path);

export function requirePath(path: string): void {
  if (!existsSync(path)) throw new WordwellError('not_found', `${path} does not exist.`);
}

/** The model at a path, if there is one. */
export function sourceAt(path: string): Source | undefined {
  try {
    const isFile = statSync(path).isFile();
    // A store that lost its manifest is still a store, to be reported as damaged.
    const stamp = isFile ? stampOf(path) : (folderStamp(path) ?? (/\.wordwell\/?$/.test(path) ? MANIFEST : undefined));
    return stamp === undefined ? undefined : { name: modelName(resolve(path)), path, isFile, stamp };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** The model at a path, or else the models in that folder. */
export function sourcesAt(path: string): Source[] {
  const source = sourceAt(path);
  if (source || !existsSync(path)) return source ? [source] : [];
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => !NOT_MODELS.test(entry.name) && entry.name !== 'lost+found')
    .flatMap((entry) => sourceAt(join(path, entry.name)) ?? [])
    .filter((found) => !found.isFile || hasModelEnding(found.path));
}
