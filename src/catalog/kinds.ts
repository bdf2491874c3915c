import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MANIFEST } from '../store/stored-files.js';
import { stampOf } from './cache.js';

/** Changes whenever the model in a folder does. Undefined if the folder is not a model of any kind. */
export function folderStamp(folder: string): string | undefined {
  const manifest = join(folder, MANIFEST);
  return existsSync(manifest) ? stampOf(manifest) : undefined;
}
