import { writeSync } from 'node:fs';

/** Writes all of an array at a place in a file; one `writeSync` may stop short. */
export function writeFully(fd: number, values: NodeJS.ArrayBufferView, position: number): void {
  for (let done = 0; done < values.byteLength; ) {
    done += writeSync(fd, values, done, Math.min(values.byteLength - done, 2 ** 30), position + done);
  }
}
