import type { Supervised } from '../model-rows.js';

export const MAGIC = 793712314;
export const VERSION = 12;

/** The whole-number arguments, in the file's order. The float64 `t` follows them. */
export const ARG_NAMES = [
  'dim',
  'ws',
  'epoch',
  'minCount',
  'neg',
  'wordNgrams',
  'loss',
  'model',
  'bucket',
  'minn',
  'maxn',
  'lrUpdateRate',
] as const;
export type Args = Record<(typeof ARG_NAMES)[number] | 't', number>;

/** The file numbers both of these from 1. */
export const LOSSES: readonly Supervised['loss'][] = ['hs', 'ns', 'softmax', 'ova'];
export const MODELS = ['cbow', 'skipgram', 'supervised'] as const;
