import { expect, test } from 'vitest';
import { isDiskFull } from '../../src/kernels/disk-full.js';
import { scratchFolder } from '../support/files.js';

test.for([
  ['ENOSPC: no space left on device, write', true],
  ['EDQUOT: unknown error, write', true],
  ['No space left on device: Attempting to write page', true],
  ['Disk quota exceeded', true],
  ['Input/output error', false],
  ['EACCES: permission denied', false],
])('%s, on a disk with room: %s', ([message, full]) => {
  expect(isDiskFull(new Error(message), scratchFolder())).toBe(full);
});
