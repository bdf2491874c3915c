import { closeSync, fstatSync } from 'node:fs';
import { WordwellError } from '../errors.js';
import { type MapOptions, type Mapping, mapFile } from '../kernels/mmap.js';

/** The most that one view can hold, and so the longest line or word. Windows overlap by this much. */
export const MAX_VIEW_BYTES = 2 ** 22;
const WINDOW_BYTES = 2 ** 30;

interface Window extends Mapping {
  // Reading these from the Buffer each time would double the cost of a view.
  readonly buffer: ArrayBufferLike;
  readonly offset: number;
}

/** A file of any size as bytes. A buffer stops at 4 GiB, so it is mapped in windows, each when first needed. */
export class MappedFile {
  readonly size: number;
  #fd: number | undefined;
  #windows: (Window | undefined)[] = [];

  /** `close` closes `fd`. `name` is what messages call the file. */
  constructor(
    fd: number,
    readonly name: string,
    readonly options: MapOptions = {},
  ) {
    this.#fd = fd;
    this.size = fstatSync(fd).size;
  }

  get fd(): number {
    if (this.#fd === undefined) throw new Error(`${this.name} was read after it was closed.`);
    return this.#fd;
  }

  /** Bytes that lie within the file. They are not copied, and must not be touched after `close`. */
  view(position: number, length: number): Uint8Array {
    const index = Math.floor(position / WINDOW_BYTES);
    const { buffer, offset } = this.#windows[index] ?? this.#map(index);
    return new Uint8Array(buffer, offset + position - index * WINDOW_BYTES, length);
  }

  /** Like `view`, but stops at the end of the file. */
  peek(position: number, length = MAX_VIEW_BYTES): Buffer {
    if (position >= this.size) return Buffer.alloc(0);
    const view = this.view(position, Math.min(length, this.size - position));
    return Buffer.from(view.buffer, view.byteOffset, view.length);
  }

  truncated(where: string): WordwellError {
    return new WordwellError('truncated_file', `${this.name} ends ${where}. Download or copy it again.`);
  }

  malformed(fault: string, remedy = 'Download or export the file again.'): WordwellError {
    return new WordwellError('malformed_file', `${this.name}: ${fault}. ${remedy}`);
  }

  /** Ends every view, and leaves the descriptor open. */
  unmap(): void {
    for (const window of this.#windows) window?.release();
    this.#windows = [];
  }

  close(): void {
    this.unmap();
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
  }

  #map(index: number): Window {
    const start = index * WINDOW_BYTES;
    const mapping = mapFile(this.fd, start, Math.min(WINDOW_BYTES + MAX_VIEW_BYTES, this.size - start), this.options);
    const window = { ...mapping, buffer: mapping.bytes.buffer, offset: mapping.bytes.byteOffset };
    this.#windows[index] = window;
    return window;
  }
}
