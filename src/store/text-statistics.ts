import { z } from 'zod';

/** What pooling needs to know of the whole model. A shrunk store inherits its parent's. */
export const TextStatistics = z.looseObject({});
export type TextStatistics = z.infer<typeof TextStatistics>;

/** The part of a store that the statistics are measured on. */
export interface CountedVectors {
  readonly manifest: { readonly words: number; readonly dimensions: number; readonly tokens: number };
  vectorAt(rank: number, into: Float32Array): { readonly count: number };
}

export function measureText(_store: CountedVectors): TextStatistics {
  return {};
}
