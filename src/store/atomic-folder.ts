import * as fs from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { formatBytes, WordwellError } from '../errors.js';
import { isDiskFull } from '../kernels/disk-full.js';
import { tryLock, waitForLock } from '../kernels/file-lock.js';
import type { JobOptions } from '../progress.js';
import { isStore } from './is-store.js';

const WORKSPACE = /^\.(.+)\.partial$/;
const LOCK = 'wordwell.lock';

export interface FolderOptions extends JobOptions {
  /** Replace a store that is already there. Anything else is never replaced. */
  readonly overwrite?: boolean;
}

/** Refuses a target early, before a long job that would end by writing to it. */
export function checkTarget(target: string, { overwrite }: FolderOptions): void {
  if (!fs.existsSync(target) || (overwrite && isStore(target))) return;
  const remedy = isStore(target)
    ? 'or pass --force to replace it'
    : 'since it is not a store, or holds other files too, and will not be replaced';
  throw new WordwellError('already_exists', `${target} already exists. Choose another name, ${remedy}.`);
}

/** Refuses a job whose output cannot fit on the disk that holds `folder`. */
export function checkFreeSpace(folder: string, bytes: number): void {
  const { bavail, bsize } = fs.statfsSync(folder);
  if (bavail * bsize >= bytes) return;
  const sizes = `about ${formatBytes(bytes)} is needed and ${formatBytes(bavail * bsize)} is free`;
  throw new WordwellError('out_of_space', `Not enough disk space in ${folder}: ${sizes}.`);
}

/**
 * Makes `target` appear whole or not at all. `fill` writes into a hidden workspace beside it, whose lock makes
 * builders of one target take turns and tells a live workspace from one that a killed process left.
 */
export async function createFolder<Result>(
  target: string,
  options: FolderOptions,
  fill: (folder: string) => Promise<Result>,
): Promise<Result> {
  const path = resolve(target);
  fs.mkdirSync(dirname(path), { recursive: true });
  sweepWorkspaces(dirname(path));
  const waiting = { stage: 'Waiting for another process that is building this store', done: 0, total: 1 };
  const lock = await waitForLock(join(workspaceOf(path), LOCK), () => options.onProgress?.(waiting), options.signal);
  const built = join(workspaceOf(path), 'new');
  try {
    emptyWorkspace(path);
    checkTarget(target, options);
    fs.mkdirSync(built);
    const result = await fill(built);
    await Promise.all([...fs.readdirSync(built), '.'].map((name) => sync(join(built, name))));
    makeReadOnly(built);
    options.signal?.throwIfAborted();
    checkTarget(target, options);
    if (fs.existsSync(path)) fs.renameSync(path, join(workspaceOf(path), 'old'));
    fs.renameSync(built, path);
    await sync(dirname(path));
    return result;
  } catch (error) {
    if (!isDiskFull(error, dirname(path))) throw error;
    throw new WordwellError('out_of_space', `The disk filled up while writing ${target}.`, { cause: error });
  } finally {
    removeWorkspace(path, lock);
  }
}

/** Removes what killed builders left in a folder. */
export function sweepWorkspaces(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    const target = WORKSPACE.exec(name)?.[1];
    if (!target || !isOwnWorkspace(join(folder, name))) continue;
    const lock = lockWorkspace(join(folder, target));
    if (lock !== undefined) removeWorkspace(join(folder, target), lock);
  }
}

const workspaceOf = (target: string): string => join(dirname(target), `.${basename(target)}.partial`);

function isOwnWorkspace(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    const names = fs.readdirSync(path);
    return names.length === 0 || names.includes(LOCK);
  } catch {
    return false; // A file, another user's, or removed by its owner just now.
  }
}

function lockWorkspace(target: string): number | undefined {
  fs.mkdirSync(workspaceOf(target), { recursive: true });
  return tryLock(join(workspaceOf(target), LOCK));
}

function emptyWorkspace(target: string): void {
  const old = join(workspaceOf(target), 'old');
  const built = join(workspaceOf(target), 'new');
  // Both are here only if a builder stopped between its two renames.
  if (fs.existsSync(old) && fs.existsSync(built) && !fs.existsSync(target)) fs.renameSync(old, target);
  for (const path of [old, built]) fs.rmSync(path, { recursive: true, force: true });
}

function removeWorkspace(target: string, lock: number): void {
  emptyWorkspace(target);
  fs.rmSync(join(workspaceOf(target), LOCK), { force: true });
  fs.closeSync(lock);
  try {
    fs.rmdirSync(workspaceOf(target));
  } catch {
    // The next builder has moved in already, and will remove it.
  }
}

/** Stops `cp` from cutting a file short under a process that has it mapped, which would die of SIGBUS. */
function makeReadOnly(folder: string): void {
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const stats = fs.statSync(join(folder, name));
    try {
      if (stats.isFile()) fs.chmodSync(join(folder, name), stats.mode & 0o444);
    } catch {
      // Some mounts have no modes, and a store is sound without them.
    }
  }
}

async function sync(path: string): Promise<void> {
  const isFolder = fs.statSync(path).isDirectory();
  if (isFolder && process.platform === 'win32') return;
  const file = await open(path, isFolder ? 'r' : 'r+');
  await file.sync().finally(() => file.close());
}
