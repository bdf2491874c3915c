import { createHash } from 'node:crypto';
import { closeSync, createReadStream, existsSync, rmSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { type ErrorCode, WordwellError } from '../errors.js';
import { waitForLock } from '../kernels/file-lock.js';
import type { JobOptions } from '../progress.js';
import { checkTarget } from '../store/atomic-folder.js';
import type { Manifest } from '../store/manifest.js';
import { Store } from '../store/store.js';
import { type ImportOptions, importModel } from './import-model.js';
import { type DownloadOptions, download, publicAddress } from './pull-download.js';
import { findSource, type Source } from './pull-sources.js';

/** After these the download is of no use. After any other failure it is kept for the next run. */
const BAD_DOWNLOAD: readonly ErrorCode[] = ['unknown_format', 'truncated_file', 'malformed_file'];

export interface PullOptions extends ImportOptions, DownloadOptions {
  /** The store to make; by default `NAME.wordwell` in the current folder. */
  readonly output?: string;
  /** The address of a folder that holds the publishers' files under their own names. */
  readonly mirror?: string;
  /** The SHA-256 that the downloaded file must have. */
  readonly sha256?: string;
  /** Succeed without downloading if the output is a store already, and was pulled with that `sha256`, if any. */
  readonly skipExisting?: boolean;
}

/** Downloads a published model or a URL and imports it. An interrupted download carries on in the next call. */
export async function pullModel(
  nameOrUrl: string,
  options: PullOptions = {},
): Promise<{ folder: string; manifest: Manifest }> {
  const source = findSource(nameOrUrl, options.mirror);
  const folder = options.output ?? `${source.name}.wordwell`;
  const isDone = (): boolean => Boolean(options.skipExisting) && existsSync(folder);
  if (isDone()) return { folder, manifest: await existingManifest(folder, options) };

  // Beside the store, so that there is one disk to check, and hidden, so that `serve` passes over it.
  const workspace = join(dirname(resolve(folder)), `.${basename(folder)}.download`);
  const file = join(workspace, posix.basename(source.url.pathname) || source.name);
  const lock = await lockFolder(workspace, options);
  let keep = false;
  try {
    if (isDone()) return { folder, manifest: await existingManifest(folder, options) };
    checkTarget(folder, options);
    await download(source, file, options);
    const sourceSha256 = await checkedHash(source, file, options);
    return {
      folder,
      manifest: await importModel(file, folder, { ...options, sourceSha256, member: options.member ?? source.member }),
    };
  } catch (error) {
    keep = existsSync(file) && !BAD_DOWNLOAD.includes((error as WordwellError).code);
    if (error instanceof WordwellError) error.message = error.message.replaceAll(file, publicAddress(source.url));
    throw error;
  } finally {
    if (!keep) rmSync(workspace, { recursive: true, force: true });
    closeSync(lock);
  }
}

export function lockFolder(folder: string, { onProgress, signal }: JobOptions): Promise<number> {
  const waiting = { stage: 'Waiting for another process that is pulling this model', done: 0, total: 1 };
  return waitForLock(join(folder, '.lock'), () => onProgress?.(waiting), signal);
}

async function existingManifest(folder: string, { sha256 }: PullOptions): Promise<Manifest> {
  const store = Store.open(folder);
  await store.close();
  const { sourceSha256 } = store.manifest;
  if (!sha256 || sourceSha256 === sha256.toLowerCase()) return store.manifest;
  const origin = sourceSha256 ? `was pulled from a file with SHA-256 ${sourceSha256}, not ${sha256}` : 'was not pulled';
  const remedy = 'Choose another name, or pass --force instead of --skip-existing.';
  throw new WordwellError('already_exists', `${folder} already exists, but ${origin}. ${remedy}`);
}

async function checkedHash({ url }: Source, file: string, { sha256, signal }: PullOptions): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20, signal })) hash.update(chunk);
  const found = hash.digest('hex');
  if (!sha256 || found === sha256.toLowerCase()) return found;
  const remedy = 'Check the address and --sha256.';
  throw new WordwellError('malformed_file', `${publicAddress(url)} has SHA-256 ${found}, not ${sha256}. ${remedy}`);
}
