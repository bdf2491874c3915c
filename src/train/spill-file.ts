import { closeSync, readSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { formatBytes, WordwellError } from '../errors.js';
import { bytesOf } from '../formats/codecs/float32.js';
import { isDiskFull } from '../kernels/disk-full.js';
import { openUnnamed } from '../kernels/scratch.js';
import { writeFully } from '../kernels/write-fully.js';

/** Training data that is too large for memory, in a temporary file. */
export class SpillFile {
  /** Valid in every thread of the process. */
  readonly fd: number;
  /** Where the next `append` goes. Lowering it writes over what is there. */
  size = 0;

  constructor(readonly folder: string = tmpdir()) {
    this.fd = openUnnamed(folder);
  }

  /** Lends a file to some work, and frees its space afterwards. */
  static async during<Result>(work: (file: SpillFile) => Promise<Result>, folder?: string): Promise<Result> {
    const file = new SpillFile(folder);
    try {
      return await work(file);
    } finally {
      closeSync(file.fd);
    }
  }

  append(values: NodeJS.ArrayBufferView): void {
    try {
      writeFully(this.fd, values, this.size);
    } catch (cause) {
      if (!isDiskFull(cause, this.folder)) throw cause;
      const problem = `The disk that holds ${this.folder} filled up after ${formatBytes(this.size)} of training data.`;
      throw new WordwellError('out_of_space', `${problem} Free some space, or write to a larger disk.`, { cause });
    }
    this.size += values.byteLength;
  }

  read(position: number, into: ArrayBufferView): void {
    readSync(this.fd, bytesOf(into), { position });
  }
}
