import { fstatSync, readSync } from 'node:fs';
import { loadLibc } from './libc.js';
import { PAGE_BYTES } from './wasm.js';

const PROT_READ = 1;
const MAP_SHARED = 1;
const MAP_FIXED = 0x10;
const MADV_RANDOM = 1;
const MAP_FAILED = -1;
const MAX_READ_BYTES = 2 ** 30;

/** Part of a file as bytes. Touching them after `release` kills the process, so never let them outlive it. */
export interface Mapping {
  readonly bytes: Buffer;
  release(): void;
}

export interface MapOptions {
  /** Reads will be far apart, so reading ahead would only push useful pages out of a small page cache. */
  readonly scattered?: boolean;
}

/** Maps up to 4 GiB of a file, read-only. Where there is no mmap (Windows, some mounts), reads it instead. */
export function mapFile(fd: number, position: number, length: number, { scattered }: MapOptions = {}): Mapping {
  const libc = length > PAGE_BYTES ? loadLibc() : undefined;
  if (libc) {
    const { koffi, madvise, mmap, munmap } = libc;
    const lead = position % PAGE_BYTES;
    const address = mmap(0, lead + length, PROT_READ, MAP_SHARED, fd, position - lead);
    if (address !== MAP_FAILED) {
      if (scattered) madvise(BigInt(address), lead + length, MADV_RANDOM);
      const bytes = Buffer.from(koffi.view(BigInt(address), lead + length), lead, length);
      return { bytes, release: munmap.bind(undefined, address, lead + length) };
    }
  }
  const bytes = Buffer.allocUnsafeSlow(length);
  readFully(fd, position, bytes);
  return { bytes, release: nothing };
}

const unreachable = new FinalizationRegistry<() => void>((release) => release());

/** Maps a whole file for as long as any view of it is reachable. */
export function mapWhileUsed(fd: number): Buffer {
  const { bytes, release } = mapFile(fd, 0, fstatSync(fd).size);
  unreachable.register(bytes.buffer, release);
  return bytes;
}

/**
 * Shows part of a file in an array from `allocate`, read-only, so that kernels scan pages that all processes share.
 * `position` must be a multiple of `PAGE_BYTES`. The mapping goes when the WebAssembly memory is collected.
 */
export function mapOver(target: ArrayBufferView, fd: number, position: number, { scattered }: MapOptions = {}): void {
  const bytes = new Uint8Array(target.buffer, target.byteOffset, target.byteLength);
  const libc = bytes.length >= PAGE_BYTES ? loadLibc() : undefined;
  if (libc) {
    const address = libc.koffi.address(bytes);
    if (libc.mmap(address, bytes.length, PROT_READ, MAP_SHARED | MAP_FIXED, fd, position) !== MAP_FAILED) {
      if (scattered) libc.madvise(address, bytes.length, MADV_RANDOM);
      return;
    }
  }
  readFully(fd, position, bytes);
}

function nothing(): void {}

function readFully(fd: number, position: number, into: Uint8Array): void {
  for (let done = 0; done < into.length; ) {
    const count = readSync(fd, into, done, Math.min(into.length - done, MAX_READ_BYTES), position + done);
    if (count === 0) throw new Error('The file became shorter while it was being read.');
    done += count;
  }
}
