import { randomUUID } from 'node:crypto';
import { mkdtempSync, openSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WordwellError } from '../errors.js';

/** Opens a temporary file that loses its name at once, so that not even a kill can leave it behind. */
export function openUnnamed(folder = tmpdir()): number {
  const path = join(folder, `.wordwell-${randomUUID()}`);
  const fd = explained(folder, () => openSync(path, 'wx+', 0o600));
  unlinkSync(path);
  return fd;
}

/** Makes a private temporary folder, which the caller removes. */
export function makeScratchFolder(): string {
  return explained(tmpdir(), () => mkdtempSync(join(tmpdir(), 'wordwell-')));
}

function explained<Made>(folder: string, make: () => Made): Made {
  try {
    return make();
  } catch (cause) {
    const { code = '' } = cause as NodeJS.ErrnoException;
    if (!['ENOENT', 'ENOTDIR', 'EACCES', 'EROFS'].includes(code)) throw cause;
    const remedy = folder === tmpdir() ? 'Set TMPDIR to a folder that you can write to.' : 'Check that folder.';
    throw new WordwellError('not_found', `Cannot make a temporary file in ${folder} (${code}). ${remedy}`, { cause });
  }
}
