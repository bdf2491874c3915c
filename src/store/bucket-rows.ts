// The two ways in which a store keeps its n-gram rows.
import { join } from 'node:path';
import { modelClosed } from '../errors.js';
import type { RowCodec } from '../formats/codecs/row-codec.js';
import { MappedComposer, type MappedRows } from '../formats/mapped-composer.js';
import { MappedFile } from '../formats/mapped-file.js';
import { mapWhileUsed } from '../kernels/mmap.js';
import { bucketKey } from './keys.js';
import { FILES } from './manifest.js';
import type { StoreHandle } from './store.js';
import { Table } from './table.js';

export interface BucketRows {
  /** A bucket's encoded row, valid until the next read of the store. Only its `length` is right. */
  get(bucket: number): Uint8Array | undefined;
  /** The buckets that have a row, ascending, if some have none. */
  kept(): Uint32Array;
  /** The mean of a word's n-gram rows as float32 bytes, where they can be added without reading each in turn. */
  compose?(word: Uint8Array): Uint8Array;
  close(): Promise<void> | void;
}

/** Whether buckets go in a plain array. LMDB takes rows of mixed lengths, and maps files on Windows, as we cannot. */
export const keepsArray = ({ encoding }: Pick<RowCodec, 'encoding'>): boolean =>
  encoding !== 'mixed' && process.platform !== 'win32';

export function openBucketRows(handle: StoreHandle, rowBytes: number): BucketRows | undefined {
  const { folder, files } = handle;
  if (FILES.bucketArray in files) return arrayRows(handle, rowBytes);
  if (!(FILES.bucketTable in files)) return undefined;
  const table = new Table(files[FILES.bucketTable], join(folder, FILES.bucketTable));
  return {
    get: (bucket) => table.get(bucketKey(bucket)),
    kept: () => Uint32Array.from(table.keys(), (key) => Buffer.from(key).readUInt32BE()),
    close: () => table.close(),
  };
}

/** Rows of one length, end to end. An unknown word reads dozens, and a tree takes four times as long to find each. */
function arrayRows({ files, manifest }: StoreHandle, rowBytes: number): BucketRows {
  const { subwords, dimensions, encoding } = manifest;
  const file = new MappedFile(files[FILES.bucketArray], FILES.bucketArray, { scattered: true });
  const listed = FILES.keptBuckets in files ? mapWhileUsed(files[FILES.keptBuckets]) : undefined;
  const kept = listed && new Uint32Array(listed.buffer, listed.byteOffset, listed.length / 4);
  let closed = false;
  let composer: MappedComposer | undefined;

  function placeOf(bucket: number): number {
    if (closed) throw modelClosed();
    if (kept) return placeIn(kept, bucket);
    return file.size > 0 ? bucket : -1;
  }

  function compose(word: Uint8Array, settings: Omit<MappedRows, 'start' | 'dimensions'>): Uint8Array {
    composer ??= new MappedComposer(file, { ...settings, start: 0, dimensions, placeOf });
    return composer.compose(word);
  }

  return {
    get(bucket: number): Uint8Array | undefined {
      const place = placeOf(bucket);
      return place < 0 ? undefined : file.view(place * rowBytes, rowBytes);
    },
    compose: subwords && encoding === 'float32' ? (word) => compose(word, subwords) : undefined,
    kept: () => kept?.slice() ?? new Uint32Array(0),
    close(): void {
      closed = true;
      composer = undefined;
      file.unmap();
    },
  };
}

/** A binary search without branches or callbacks, since it runs for every n-gram; −1 if the value is not there. */
function placeIn(sorted: Uint32Array, value: number): number {
  let place = 0;
  for (let size = sorted.length; size > 1; size -= size >> 1) {
    place += (size >> 1) & -Number(sorted[place + (size >> 1)] <= value);
  }
  return sorted[place] === value ? place : -1;
}
