import { join } from 'node:path';
import { bytesOf, float32Codec } from '../../src/formats/codecs/float32.js';
import { Vocabulary } from '../../src/formats/vocabulary.js';
import { Model } from '../../src/model/model.js';
import { createFolder } from '../../src/store/atomic-folder.js';
import { writeStore } from '../../src/store/build-store.js';
import { Store } from '../../src/store/store.js';
import { scratchFolder } from './files.js';

/** Model rows from `[word, vector]` pairs. */
export function rowsOf(entries, extra = {}) {
  const dimensions = entries[0][1].length;
  return {
    dimensions,
    vocabulary: Vocabulary.from(entries.map(([word]) => word)),
    codec: float32Codec(dimensions),
    wordRow: (rank) => bytesOf(Float32Array.from(entries[rank][1])),
    facts: { format: 'test' },
    ...extra,
  };
}

export const buildStore = (rows, target, options = {}) =>
  createFolder(target, options, (folder) => writeStore(rows, folder, options));

/** Builds a store in a scratch folder and returns its path. */
export async function storeOf(rows, options = {}) {
  const folder = join(scratchFolder(), 'test.wordwell');
  await buildStore(rows, folder, options);
  return folder;
}

export const modelOf = async (rows, options = {}) => new Model(Store.open(await storeOf(rows, options)), 'test');
