import { createRequire } from 'node:module';

/** The few POSIX calls that Node lacks. */
export interface Libc {
  readonly koffi: typeof import('koffi');
  mmap(address: bigint | 0, length: number, protection: number, flags: number, fd: number, offset: number): number;
  munmap(address: number, length: number): number;
  madvise(address: bigint, length: number, advice: number): number;
  flock(fd: number, operation: number): number;
}

let loaded: Libc | undefined;

/** Undefined on Windows. */
export function loadLibc(): Libc | undefined {
  if (loaded || process.platform === 'win32') return loaded;
  const koffi: Libc['koffi'] = createRequire(import.meta.url)('koffi');
  const self = koffi.load(null);
  loaded = {
    koffi,
    mmap: self.func('intptr_t mmap(intptr_t, size_t, int, int, int, int64_t)'),
    munmap: self.func('int munmap(intptr_t, size_t)'),
    madvise: self.func('int madvise(intptr_t, size_t, int)'),
    flock: self.func('int flock(int, int)'),
  };
  return loaded;
}
