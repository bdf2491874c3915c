import { formatCount } from '../errors.js';
import { bytesOf } from './codecs/float32.js';
import { MAX_VIEW_BYTES, type MappedFile } from './mapped-file.js';

/** Reads little-endian fields in order. Nothing is allocated for a size before the file is known to hold it. */
export class FileCursor {
  position = 0;
  /** The part being read, for messages. */
  part = 'header';

  constructor(readonly file: MappedFile) {}

  /** Refuses the file unless it holds this many more bytes. */
  need(bytes: number): void {
    const { size } = this.file;
    if (this.position + bytes <= size) return;
    const needed = formatCount(this.position + bytes);
    throw this.file.truncated(`at byte ${formatCount(size)}, inside its ${this.part}, which runs to byte ${needed}`);
  }

  /** Steps over bytes and returns where they start. */
  skip(bytes: number): number {
    this.need(bytes);
    this.position += bytes;
    return this.position - bytes;
  }

  flag(): boolean {
    const value = this.#take(1)[0];
    this.check('flag', value, 0, 1);
    return value === 1;
  }

  int32(name: string, min = -(2 ** 31), max = 2 ** 31 - 1): number {
    return this.check(name, this.#take(4).readInt32LE(), min, max);
  }

  int64(name: string, min = 0, max = Number.MAX_SAFE_INTEGER): number {
    return this.check(name, int64At(this.#take(8), 0), min, max);
  }

  float64(): number {
    return this.#take(8).readDoubleLE();
  }

  /** A copy, checked to be free of NaN and infinity. */
  floats(count: number): Float32Array {
    const start = this.skip(4 * count);
    const values = new Float32Array(count);
    const bytes = bytesOf(values);
    for (let at = 0; at < bytes.length; at += MAX_VIEW_BYTES) {
      bytes.set(this.file.view(start + at, Math.min(MAX_VIEW_BYTES, bytes.length - at)), at);
    }
    this.checkFinite(values);
    return values;
  }

  checkFinite(values: Float32Array): void {
    if (values.every(Number.isFinite)) return;
    throw this.file.malformed(`its ${this.part} holds NaN or infinity`, 'Train it again with a lower learning rate.');
  }

  check(name: string, value: number, min: number, max: number): number {
    if (value >= min && value <= max) return value;
    const allowed = min === max ? formatCount(min) : `from ${formatCount(min)} to ${formatCount(max)}`;
    const place = `in its ${this.part}, before byte ${formatCount(this.position)}`;
    throw this.file.malformed(`${place}, ${name} is ${formatCount(value)} but must be ${allowed}`);
  }

  #take(bytes: number): Buffer {
    return this.file.peek(this.skip(bytes), bytes);
  }
}

export function int64At(bytes: Buffer, at: number): number {
  return bytes.readInt32LE(at + 4) * 2 ** 32 + bytes.readUInt32LE(at);
}
