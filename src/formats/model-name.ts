import { basename } from 'node:path';

const ENDINGS = /(?<=.)(\.(wordwell|bin|ftz|vec|txt|tsv|w2v|word2vec|glove)(\.(gz|zip))?|\.(gz|zip))$/i;

/** A file's or store's name without its format and compression endings: `cc.tr.300.bin.gz` is `cc.tr.300`. */
export function modelName(path: string): string {
  return basename(path).replace(ENDINGS, '');
}

/** Whether the name suggests a model. Only for picking files out of a folder: a format is told from content. */
export function hasModelEnding(path: string): boolean {
  return ENDINGS.test(basename(path));
}
