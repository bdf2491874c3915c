import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { formatBytes, WordwellError } from '../errors.js';
import { loadLibc } from './libc.js';

export const PAGE_BYTES = 65_536;
/** One page short of 4 GiB, so that the end of the last region is still a 32-bit address. */
export const MAX_MEMORY_BYTES = 65_535 * PAGE_BYTES;
const CACHE_LINE_BYTES = 64;
const MADV_HUGEPAGE = 14;
/** NumPy asks for huge pages from the same size. */
const MIN_HUGE_BYTES = 2 ** 22;

// Relaxed SIMD (fused multiply-add, byte dot products) is on by default from Node 21.
if (process.versions.node.startsWith('20.')) setFlagsFromString('--experimental-wasm-relaxed-simd');

interface ArrayType {
  readonly BYTES_PER_ELEMENT: number;
  readonly prototype: unknown;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): unknown;
}

/** The arrays a kernel works on, by name: their type and length. */
export type Layout = Record<string, readonly [ArrayType, number]>;
export type Views<L extends Layout> = { readonly [Name in keyof L]: L[Name][0]['prototype'] };

/**
 * Makes a WebAssembly memory that holds the given arrays; a view's `byteOffset` is its address in a kernel.
 * The memory never grows, so views stay valid, and pages cost nothing until they are touched. Each array is
 * followed by spare bytes for whole SIMD loads, and one of a page or more starts on a page, so a file can be
 * mapped over it. Kernels named `*.threads` need `shared`.
 */
export function allocate<L extends Layout>(layout: L, shared = false): { memory: WebAssembly.Memory; views: Views<L> } {
  let end = PAGE_BYTES; // The first page holds the kernel's own constants.
  const regions = Object.entries(layout).map(([name, [type, length]]) => {
    const bytes = length * type.BYTES_PER_ELEMENT;
    const alignment = bytes >= PAGE_BYTES ? PAGE_BYTES : CACHE_LINE_BYTES;
    const start = roundUp(end, alignment);
    end = start + roundUp(bytes, alignment) + CACHE_LINE_BYTES;
    return { name, type, start, length };
  });
  if (end > MAX_MEMORY_BYTES) {
    const limit = formatBytes(MAX_MEMORY_BYTES);
    throw new WordwellError('limit_exceeded', `This needs ${formatBytes(end)} in one block; the limit is ${limit}.`);
  }
  const pages = Math.ceil(end / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
  const views = regions.map(({ name, type, start, length }) => [name, new type(memory.buffer, start, length)]);
  for (const [, view] of views) preferHugePages(view as ArrayBufferView);
  return { memory, views: Object.fromEntries(views) };
}

/** Kernels read large arrays at random, and with small pages wait as long for an address as for its data. */
function preferHugePages(view: ArrayBufferView): void {
  const libc = process.platform === 'linux' && view.byteLength >= MIN_HUGE_BYTES ? loadLibc() : undefined;
  libc?.madvise(libc.koffi.address(view), view.byteLength, MADV_HUGEPAGE);
}

const modules = new Map<string, WebAssembly.Module>();

/** Binds the kernels compiled from `assembly/NAME.ts` to a memory. */
export function instantiate<Kernels>(name: string, memory: WebAssembly.Memory): Kernels {
  const module = modules.get(name) ?? new WebAssembly.Module(readFileSync(builtFile(`kernels/${name}.wasm`)));
  modules.set(name, module);
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Kernels;
}

/** Locates a build product, such as a thread's entry point, whether this code runs from `dist` or from `src`. */
export function builtFile(path: string): URL {
  return new URL(`../../dist/${path}`, import.meta.url);
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
