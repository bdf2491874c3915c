import { readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { PAGE_BYTES } from './wasm.js';

const PROT_READ = 1;
const MAP_SHARED = 1;
const MAP_FIXED = 0x10;
const MAP_FAILED = -1;
const MAX_READ_BYTES = 2 ** 30;

/** Part of a file as bytes. Touching them after `release` kills the process, so never let them outlive it. */
export interface Mapping {
  readonly bytes: Buffer;
  release(): void;
}

interface Libc {
  readonly koffi: typeof import('koffi');
  mmap(address: bigint | 0, length: number, protection: number, flags: number, fd: number, offset: number): number;
  munmap(address: number, length: number): number;
}

let libc: Libc | undefined;

function loadLibc(): Libc {
  const koffi: Libc['koffi'] = createRequire(import.meta.url)('koffi');
  const self = koffi.load(null);
  return {
    koffi,
    mmap: self.func('intptr_t mmap(intptr_t, size_t, int, int, int, int64_t)'),
    munmap: self.func('int munmap(intptr_t, size_t)'),
  };
}

/** Maps up to 4 GiB of a file, read-only. Where there is no mmap (Windows, some mounts), reads it instead. */
export function mapFile(fd: number, position: number, length: number): Mapping {
  if (process.platform !== 'win32' && length > PAGE_BYTES) {
    libc ??= loadLibc();
    const { koffi, mmap, munmap } = libc;
    const lead = position % PAGE_BYTES;
    const address = mmap(0, lead + length, PROT_READ, MAP_SHARED, fd, position - lead);
    if (address !== MAP_FAILED) {
      const bytes = Buffer.from(koffi.view(BigInt(address), lead + length), lead, length);
      return { bytes, release: () => munmap(address, lead + length) };
    }
  }
  const bytes = Buffer.allocUnsafeSlow(length);
  readFully(fd, position, bytes);
  return { bytes, release: () => {} };
}

/**
 * Shows part of a file in an array from `allocate`, read-only, so that kernels scan pages that all processes share.
 * `position` must be a multiple of `PAGE_BYTES`. The mapping goes when the WebAssembly memory is collected.
 */
export function mapOver(target: ArrayBufferView, fd: number, position: number): void {
  const bytes = new Uint8Array(target.buffer, target.byteOffset, target.byteLength);
  if (process.platform !== 'win32' && bytes.length >= PAGE_BYTES) {
    libc ??= loadLibc();
    const address = libc.koffi.address(bytes);
    if (libc.mmap(address, bytes.length, PROT_READ, MAP_SHARED | MAP_FIXED, fd, position) !== MAP_FAILED) return;
  }
  readFully(fd, position, bytes);
}

function readFully(fd: number, position: number, into: Uint8Array): void {
  for (let done = 0; done < into.length; ) {
    const count = readSync(fd, into, done, Math.min(into.length - done, MAX_READ_BYTES), position + done);
    if (count === 0) throw new Error('The file became shorter while it was being read.');
    done += count;
  }
}
