import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatBytes, WordwellError } from '../errors.js';
import type { JobOptions } from '../progress.js';
import { checkFreeSpace } from '../store/atomic-folder.js';
import type { Source } from './pull-sources.js';

/** Tries in a row that get no further, before giving up. */
const MAX_TRIES = 5;

export interface DownloadOptions extends JobOptions {
  /** The pause before a second try, which doubles with each further one. By default a second. */
  readonly retryPauseMs?: number;
}

export interface Remote extends Pick<Source, 'url' | 'diskFactor'> {
  readonly headers?: Readonly<Record<string, string>>;
}

const versionFile = (path: string): string => `${path}.version`;
const sizeOf = (path: string): number => fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** An address without its password or query, which in a signed link are secrets. */
export const publicAddress = ({ origin, pathname }: URL): string => origin + pathname;

/** Downloads to `path`, carrying on from whatever an earlier try or run left there. */
export async function download(source: Remote, path: string, options: DownloadOptions): Promise<void> {
  let furthest = sizeOf(path);
  for (let failures = 0; ; failures++) {
    try {
      return await fetchRest(source, path, options);
    } catch (error) {
      const { message, cause, syscall } = error as NodeJS.ErrnoException;
      if (error instanceof WordwellError || syscall || options.signal?.aborted) throw error;
      if (sizeOf(path) > furthest) [furthest, failures] = [sizeOf(path), 0];
      if (failures + 1 === MAX_TRIES) {
        const reason = (cause instanceof Error && cause.message) || message;
        const remedy = `Run the command again to carry on${furthest > 0 ? ` from ${formatBytes(sizeOf(path))}` : ''}.`;
        throw new WordwellError('download_failed', `${publicAddress(source.url)} failed: ${reason}. ${remedy}`);
      }
      await sleep((options.retryPauseMs ?? 1000) * 2 ** failures, undefined, { signal: options.signal });
    }
  }
}

export function removeDownload(path: string): void {
  for (const file of [path, versionFile(path)]) fs.rmSync(file, { force: true });
}

async function fetchRest(source: Remote, path: string, options: JobOptions): Promise<void> {
  // One byte is always asked for again, so that a finished download too is checked against the server's version.
  const wanted = Math.max(sizeOf(path) - 1, 0);
  const reply = await request(source, wanted, options.signal);
  try {
    const version = versionOf(source.url, reply);
    const kept = fs.existsSync(versionFile(path)) ? fs.readFileSync(versionFile(path), 'utf8') : undefined;
    const resumed = reply.status === 206 && reply.headers.get('content-range')?.startsWith(`bytes ${wanted}-`);
    if (wanted > 0 && [206, 416].includes(reply.status) && !(resumed && version && version === kept)) {
      removeDownload(path);
      throw new Error('the file changed on the server');
    }
    if (!reply.ok) throw refusal(source.url, reply.status);

    const total = fullSize(reply);
    let done = resumed ? wanted : 0;
    if (done === 0) removeDownload(path);
    else fs.truncateSync(path, done);
    checkFreeSpace(dirname(path), total * source.diskFactor - done);
    fs.writeFileSync(versionFile(path), version);
    fs.appendFileSync(path, '');
    for await (const chunk of reply.body ?? []) {
      fs.appendFileSync(path, chunk);
      done += chunk.length;
      options.onProgress?.({ stage: 'Downloading', done, total: Math.max(total, done), note: formatBytes(done) });
    }
    if (done < total) throw new Error('the reply ended early');
  } finally {
    await reply.body?.cancel().catch(() => {});
  }
}

function request({ url, headers: given }: Remote, from: number, signal?: AbortSignal): Promise<Response> {
  const headers = new Headers({ ...given, 'accept-encoding': 'identity' });
  if (from > 0) headers.set('range', `bytes=${from}-`);
  if (url.username) {
    const credentials = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`));
    headers.set('authorization', `Basic ${credentials.toString('base64')}`);
  }
  return fetch(publicAddress(url) + url.search, { headers, signal });
}

/** Zero if unknown. fetch undoes a Content-Encoding, after which the server's sizes do not apply. */
function fullSize({ status, headers }: Response): number {
  if ((headers.get('content-encoding') ?? 'identity') !== 'identity') return 0;
  return Number(status === 206 ? headers.get('content-range')?.split('/')[1] : headers.get('content-length')) || 0;
}

/** What must be the same for two parts to belong to one file. Empty if the server gives no way to tell. */
function versionOf(url: URL, reply: Response): string {
  const tag = reply.headers.get('etag') ?? reply.headers.get('last-modified');
  return tag && fullSize(reply) > 0 ? `${publicAddress(url)} ${tag} ${fullSize(reply)}` : '';
}

function refusal(url: URL, status: number): Error {
  if (status >= 500 || status === 408 || status === 429) return new Error(`the server answered ${status}`);
  const remedy = 'Check the name, its language code or the address, and that you may read it.';
  return new WordwellError('download_failed', `${publicAddress(url)} answered ${status}. ${remedy}`);
}
