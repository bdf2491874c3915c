// Transformers by their Hugging Face names.
import { closeSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { WordwellError } from '../errors.js';
import { hasModelEnding } from '../formats/model-name.js';
import { chooseFiles } from '../model/transformer/layout.js';
import { requireRuntime } from '../model/transformer/runtime.js';
import type { JobOptions } from '../progress.js';
import { defaultCacheDir } from './cache.js';

const NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?$/;
const Listing = z.object({ sha: z.string().regex(/^\w+$/), siblings: z.array(z.object({ rfilename: z.string() })) });

export interface HubOptions extends JobOptions {
  readonly cacheDir?: string;
}

/** Whether this is `OWNER/NAME` or `OWNER/NAME@REVISION`. What looks like a mistyped path is never sent anywhere. */
export function isHubName(path: string): boolean {
  return NAME.test(path) && !hasModelEnding(path) && !existsSync(dirname(path));
}

/** The folder that holds a named model. It is downloaded once, so a model never changes under its users. */
export async function hubFolder(reference: string, options: HubOptions): Promise<string> {
  const [, name, revision = 'main'] = NAME.exec(reference) as RegExpExecArray;
  const folder = join(options.cacheDir || defaultCacheDir(), 'hub', dirname(name), revision, basename(name));
  if (existsSync(folder)) return folder;
  requireRuntime(`${reference} is not on this machine. As a Hugging Face name it is a transformer`);
  const { lockFolder } = await import('./pull.js');
  const { download } = await import('./pull-download.js');

  const workspace = join(dirname(folder), `.${basename(folder)}.download`);
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  const headers: Record<string, string> = process.env.HF_TOKEN
    ? { authorization: `Bearer ${process.env.HF_TOKEN}` }
    : {};
  const { sha, siblings } = await list(
    reference,
    `${endpoint}/api/models/${name}/revision/${revision}`,
    headers,
    options,
  );
  const names = siblings.map(({ rfilename }) => rfilename).filter((file) => /^(\w+\/)?\w[\w.-]*$/.test(file));
  const files = chooseFiles(names, name);
  const lock = await lockFolder(workspace, options);
  try {
    if (existsSync(folder)) return folder; // Another process got there first.
    for (const file of files) {
      const [url, path] = [new URL(`${endpoint}/${name}/resolve/${sha}/${file}`), join(workspace, sha, file)];
      mkdirSync(dirname(path), { recursive: true });
      await download({ url, headers, diskFactor: 1 }, path, options);
    }
    renameSync(join(workspace, sha), folder);
    return folder;
  } finally {
    // After a failure, what has arrived is kept for the next try.
    if (existsSync(folder)) rmSync(workspace, { recursive: true, force: true });
    closeSync(lock);
  }
}

async function list(
  reference: string,
  url: string,
  headers: Record<string, string>,
  { signal }: JobOptions,
): Promise<z.infer<typeof Listing>> {
  const failed = (cause: Error): never => {
    const reason = (cause.cause as Error | undefined)?.message ?? cause.message;
    throw new WordwellError('download_failed', `Could not look up ${reference} on Hugging Face: ${reason}.`, { cause });
  };
  const reply = await fetch(url, { headers, signal }).catch(failed);
  if ([401, 403, 404].includes(reply.status)) {
    const remedy = 'Check the name; for a private model, set HF_TOKEN.';
    throw new WordwellError('not_found', `${reference} is neither a path nor a model on Hugging Face. ${remedy}`);
  }
  const { data } = Listing.safeParse(await reply.json().catch(() => undefined));
  return data ?? failed(new Error(`it answered ${reply.status} with no list of files`));
}
