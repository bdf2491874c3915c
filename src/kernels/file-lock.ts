import { closeSync, constants, fstatSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadLibc } from './libc.js';

const RETRY_MS = 100;
const LOCK_SH = 1;
const LOCK_EX = 2;
const LOCK_NB = 4;
/** libuv's flag for opening a file with no sharing, which is how Windows locks. */
const O_EXLOCK = 0x10000000;

/**
 * Locks a file, creating it if need be, or returns undefined if someone else holds it. The lock ends when the returned
 * descriptor is closed or its process dies, so it is never stale, even between containers.
 */
export function tryLock(path: string): number | undefined {
  const libc = loadLibc();
  let fd: number;
  try {
    fd = openSync(path, constants.O_RDWR | constants.O_CREAT | (libc ? 0 : O_EXLOCK));
  } catch (error) {
    // ENOENT: the last holder is just removing the folder.
    if (['EBUSY', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
  // A mount that has no locks fails in another way, and is used without them.
  const taken = libc && libc.flock(fd, LOCK_EX | LOCK_NB) !== 0 && libc.koffi.errno() === libc.koffi.os.errno.EAGAIN;
  // A lock on a file that its last holder has since deleted guards nothing.
  if (!taken && fstatSync(fd).nlink > 0) return fd;
  closeSync(fd);
  return undefined;
}

/** Locks a file once it is free, calling `onWait` meanwhile. Its folder is made anew, as the last holder may remove it. */
export async function waitForLock(path: string, onWait: () => void, signal?: AbortSignal): Promise<number> {
  for (;;) {
    mkdirSync(dirname(path), { recursive: true });
    const lock = tryLock(path);
    if (lock !== undefined) return lock;
    onWait();
    await sleep(RETRY_MS, undefined, { signal });
  }
}

/** Shows other processes that a folder is in use, until the returned descriptor is closed. Undefined on Windows. */
export function markInUse(folder: string): number | undefined {
  const libc = loadLibc();
  if (!libc) return undefined;
  const fd = openSync(folder, 'r');
  libc.flock(fd, LOCK_SH | LOCK_NB);
  return fd;
}

/** True too where there is no telling. */
export function mayBeInUse(folder: string): boolean {
  const fd = openSync(folder, 'r');
  const isFree = loadLibc()?.flock(fd, LOCK_EX | LOCK_NB) === 0;
  closeSync(fd);
  return !isFree;
}
