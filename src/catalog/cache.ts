import { createHash } from 'node:crypto';
import { readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { modelName } from '../formats/model-name.js';
import { VERSION } from '../version.js';

const CACHED_NAME = /^(.*-[0-9a-f]{10})-[0-9a-f]{10}\.wordwell$/;

export function defaultCacheDir(): string {
  const { WORDWELL_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return WORDWELL_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'wordwell');
}

/** Changes whenever a file does, even if it is swapped for one with the same size and modification time. */
export function stampOf(file: string): string {
  const { ino, size, mtimeNs, ctimeNs } = statSync(file, { bigint: true });
  return [realpathSync(file), ino, size, mtimeNs, ctimeNs].join(':');
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 10);

/** Where one state of a file is imported to: `NAME-PATH-STATE.wordwell`. A new release imports afresh. */
export function cachedStorePath(file: string, stamp: string, cacheDir: string): string {
  const name = modelName(file).slice(0, 40);
  return resolve(cacheDir, `${name}-${digest(resolve(file))}-${digest(stamp + VERSION)}.wordwell`);
}

/** Deletes the stores of a file's earlier states. Whoever still has one open keeps reading it. */
export function removeSuperseded(current: string): void {
  const fileOf = (name: string): string | undefined => CACHED_NAME.exec(name)?.[1];
  for (const name of readdirSync(dirname(current))) {
    if (name !== basename(current) && fileOf(name) === fileOf(basename(current))) {
      removeCached(join(dirname(current), name));
    }
  }
}

export function removeCached(store: string): void {
  try {
    rmSync(store, { recursive: true, force: true });
  } catch {
    // Windows keeps a file while it is open; the next import removes it.
  }
}
