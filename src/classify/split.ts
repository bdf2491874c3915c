import { hash } from 'node:crypto';
import { lowerCase } from '../text/casing.js';
import { normalize } from '../text/normalize.js';
import type { Example } from './examples.js';

/** From the most to the least protected: a text in two of them is kept in the earlier one. */
export const SPLITS = ['test', 'validation', 'train'] as const;
export type SplitName = (typeof SPLITS)[number];

const SHOWN_REPEATS = 5;

export interface Leakage {
  /** How many different texts stand in more than one group. */
  readonly texts: number;
  /** How many of those stood in more than one split. */
  readonly acrossSplits: number;
  /** How many rows were left out, so that no text is both learnt and scored. */
  readonly droppedRows: number;
  readonly examples: string[];
}

/** What makes two texts the same one: NFC, lower case and single spaces. */
export function normalizeText(text: string): string {
  return lowerCase(normalize(text), undefined).replace(/\s+/g, ' ').trim();
}

/** The group's MD5, as one 128-bit number, mod 10. Any other tool can make the same split. */
export function tenthOf({ group, text }: Example): number {
  return Number(BigInt(`0x${hash('md5', group ?? normalizeText(text))}`) % 10n);
}

/** A tenth of the groups for testing, a tenth for validation and the rest for training. */
export function splitExamples(examples: readonly Example[]): Record<SplitName, Example[]> & { leakage: Leakage } {
  const texts = new Map<string, { first: Example; split: number; inGroups?: true; inSplits?: true }>();
  const placed = examples.map((example) => {
    const split = Math.min(tenthOf(example), 2);
    // Upper-cased Turkish lower-cases to the wrong i, and is still the same text.
    const key = normalizeText(example.text).replaceAll('ı', 'i');
    const seen = texts.get(key) ?? { first: example, split };
    texts.set(key, seen);
    if (split !== seen.split) seen.inSplits = true;
    if (split !== seen.split || example.group !== seen.first.group) seen.inGroups = true;
    seen.split = Math.min(seen.split, split);
    return { example, split, seen };
  });

  const [test, validation, train] = SPLITS.map((_, index) =>
    placed.filter(({ split, seen }) => split === index && seen.split === index).map(({ example }) => example),
  );
  const repeated = [...texts.values()].filter(({ inGroups }) => inGroups);
  const leakage = {
    texts: repeated.length,
    acrossSplits: repeated.filter(({ inSplits }) => inSplits).length,
    droppedRows: examples.length - test.length - validation.length - train.length,
    examples: repeated.slice(0, SHOWN_REPEATS).map(({ first }) => first.text.slice(0, 200)),
  };
  return { test, validation, train, leakage };
}
