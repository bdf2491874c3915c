import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { hasWeights, listFiles } from '../model/transformer/layout.js';
import { StoreKind } from '../store/is-store.js';
import { MANIFEST, readManifest } from '../store/stored-files.js';
import { stampOf } from './cache.js';

const Kind = z.object({ kind: StoreKind.catch('words') });

const isTransformer = (folder: string): boolean => hasWeights(listFiles(folder));

/** What a folder holds. Anything doubtful counts as words, whose reader then says what is wrong with it. */
export function kindOf(folder: string): z.infer<typeof Kind>['kind'] | 'transformer' {
  return isTransformer(folder) ? 'transformer' : readManifest(folder, Kind, Number.POSITIVE_INFINITY).kind;
}

/** Changes whenever the model in a folder does. Undefined if the folder is not a model of any kind. */
export function folderStamp(folder: string): string | undefined {
  if (isTransformer(folder))
    return listFiles(folder)
      .map((name) => stampOf(join(folder, name)))
      .join('\n');
  const manifest = join(folder, MANIFEST);
  return existsSync(manifest) ? stampOf(manifest) : undefined;
}
