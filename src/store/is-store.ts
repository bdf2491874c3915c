import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { FileChecks, MANIFEST } from './stored-files.js';

/** The folder, inside a calibrated classifier, that holds a copy of the classifier itself. */
export const INNER_FOLDER = 'classifier';
/** The file, inside a cached store, that holds the path which it was imported from. */
export const SOURCE_NOTE = '.source';
/** What file managers, and LMDB on Windows, leave behind. */
const LITTER = /^(\.DS_Store|Thumbs\.db|\w+\.lmdb-lock)$/;

export const StoreKind = z.enum(['words', 'head', 'calibrated']);
const Listing = z.object({ formatVersion: z.int(), kind: StoreKind, files: FileChecks.default({}) });

/** Whether a folder holds a store and nothing else, so that replacing it loses nothing of the user's. */
export function isStore(folder: string): boolean {
  const listing = listingOf(folder);
  if (!listing) return false;
  return readdirSync(folder).every((name) => {
    if ([MANIFEST, SOURCE_NOTE].includes(name) || Object.hasOwn(listing.files, name) || LITTER.test(name)) return true;
    if (listing.kind !== 'calibrated' || name !== INNER_FOLDER) return false;
    // The copy of a transformer has no manifest.
    return !existsSync(join(folder, name, MANIFEST)) || isStore(join(folder, name));
  });
}

function listingOf(folder: string): z.infer<typeof Listing> | undefined {
  try {
    return Listing.parse(JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8')));
  } catch {
    return undefined;
  }
}
