import { closeSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { WordwellError } from '../errors.js';
import { isDiskFull } from '../kernels/disk-full.js';
import { tryLock } from '../kernels/file-lock.js';
import type { JobOptions } from '../progress.js';

export interface OutputOptions extends JobOptions {
  /** Replace a file that is already there. */
  readonly overwrite?: boolean;
}

/** Refuses a name that is taken. A command may call this early, before work that takes a while. */
export function checkOutput(file: string, { overwrite }: OutputOptions): void {
  const existing = statSync(file, { throwIfNoEntry: false });
  if (!existing || (overwrite && existing.isFile())) return;
  const remedy = existing.isFile() ? 'or pass --force to replace it' : 'since only a plain file can be replaced';
  throw new WordwellError('already_exists', `${file} already exists. Choose another name, ${remedy}.`);
}

/** Makes `file` appear whole or not at all: `fill` writes to a hidden file, which the next run reuses after a kill. */
export async function createFile(
  file: string,
  options: OutputOptions,
  fill: (output: FileHandle) => Promise<void>,
): Promise<void> {
  checkOutput(file, options);
  mkdirSync(dirname(file), { recursive: true });
  const partial = join(dirname(file), `.${basename(file)}.unfinished`);
  const lock = tryLock(`${partial}.lock`);
  if (lock === undefined) throw new WordwellError('already_exists', `${file} is being written by another process.`);
  try {
    const output = await open(partial, 'w');
    await fill(output)
      .then(() => output.sync())
      .finally(() => output.close());
    options.signal?.throwIfAborted();
    checkOutput(file, options);
    renameSync(partial, file);
  } catch (cause) {
    if (!isDiskFull(cause, dirname(file))) throw cause;
    throw new WordwellError('out_of_space', `The disk filled up while writing ${file}.`, { cause });
  } finally {
    for (const path of [partial, `${partial}.lock`]) rmSync(path, { force: true });
    closeSync(lock);
  }
}
