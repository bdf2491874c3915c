import { openSync, writeSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MappedFile } from '../../src/formats/mapped-file.js';
import { scratchFile } from '../support/files.js';

// The file is sparse, so it takes no disk. Windows would fill it in.
test.skipIf(process.platform === 'win32')('reads across the edges of windows and past 4 GiB', () => {
  const fd = openSync(scratchFile('sparse', ''), 'r+');
  const positions = [0, 2 ** 30 - 3, 2 ** 31 - 3, 2 ** 32 - 3, 5e9];
  for (const position of positions) writeSync(fd, `at ${position}`, position);
  const file = new MappedFile(fd, 'sparse');
  for (const position of positions) {
    expect(file.peek(position, `at ${position}`.length).toString()).toBe(`at ${position}`);
  }
  expect(file.peek(5e9).toString()).toBe('at 5000000000');
  file.close();
  expect(() => file.view(0, 1)).toThrow('after it was closed');
});
