import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WordwellError } from '../errors.js';
import { hasModelEnding, modelName } from '../formats/model-name.js';
import { MANIFEST } from '../store/stored-files.js';
import { stampOf } from './cache.js';
import { folderStamp } from './kinds.js';

export const STARTER = fileURLToPath(new URL('../../models/starter.wordwell', import.meta.url));
/** Hidden files, and the papers that come with a model and share GloVe's ending. */
const NOT_MODELS = /^\.|^lost\+found$|(?<![a-z])(readme|licen[cs]es?|notices?)([^a-z].*)?\.txt$/i;

/** A model on disk, as it is right now. */
export interface Source {
  readonly name: string;
  readonly path: string;
  /** A file must be imported first; a folder opens as it is. */
  readonly isFile: boolean;
  readonly stamp: string;
  /** Why it cannot even be looked at. */
  readonly fault?: Error;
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
  return readdirSync(path)
    .filter((name) => !NOT_MODELS.test(name))
    .flatMap((name) => entryAt(join(path, name)) ?? [])
    .filter((found) => !found.isFile || hasModelEnding(found.path));
}

/** An entry that cannot be read counts as a file, so it is a problem if named like a model, and else passed over. */
function entryAt(path: string): Source | undefined {
  try {
    return sourceAt(path);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const fault = new WordwellError('not_found', `${path} cannot be read (${code}).`, { cause });
    return { name: modelName(path), path, isFile: true, stamp: fault.message, fault };
  }
}
