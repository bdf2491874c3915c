import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { modelName } from '../formats/model-name.js';
import { mayBeInUse } from '../kernels/file-lock.js';
import { SOURCE_NOTE } from '../store/is-store.js';
import { VERSION } from '../version.js';

const CACHED_NAME = /^(.*-[0-9a-f]{10})-[0-9a-f]{10}\.wordwell$/;
/** Time for whoever has just imported a store to start using it. */
const GRACE_MS = 60_000;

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

/**
 * Notes which file a new store comes from, then deletes the stores of that file's earlier states and of files that are
 * gone. Whoever still has one open keeps reading it.
 */
export function tidyCache(current: string, file: string): void {
  try {
    writeFileSync(join(current, SOURCE_NOTE), resolve(file));
  } catch {
    // Another user's import got there first. Without a note, a store is only kept for longer.
  }
  const fileOf = (name: string): string | undefined => CACHED_NAME.exec(name)?.[1];
  for (const name of readdirSync(dirname(current))) {
    if (name === basename(current) || !fileOf(name)) continue;
    const store = join(dirname(current), name);
    if (fileOf(name) === fileOf(basename(current)) || isOrphan(store)) removeCached(store);
  }
}

/** A server in another container may see a file that this process cannot, so what is being served is kept. */
function isOrphan(store: string): boolean {
  try {
    const note = join(store, SOURCE_NOTE);
    if (Date.now() - statSync(note).mtimeMs < GRACE_MS) return false;
    return !statSync(readFileSync(note, 'utf8'), { throwIfNoEntry: false }) && !mayBeInUse(store);
  } catch {
    return false; // What cannot be read is not known to be gone.
  }
}

export function removeCached(store: string): void {
  try {
    rmSync(store, { recursive: true, force: true });
  } catch {
    // Windows keeps a file while it is open; the next import removes it.
  }
}
