// Which texts a head has seen, kept as hashes so that the store holds none of them.
import { hash } from 'node:crypto';
import { formatCount } from '../errors.js';
import type { Classifier } from './classifier.js';
import type { Example } from './examples.js';
import { normalizeText } from './split.js';

/** 48 bits, which a float64 holds exactly. */
const hashOf = ({ text }: Example): number => Number.parseInt(hash('sha256', normalizeText(text)).slice(0, 12), 16);

export const hashTexts = (examples: readonly Example[]): Float64Array =>
  Float64Array.from(new Set(examples.map(hashOf))).sort();

/** A warning, if a classifier is being scored on rows that it was trained on. */
export function notesOnLearnt(classifier: Classifier, examples: readonly Example[]): string[] {
  const learnt = new Set(classifier.learnt?.());
  const count = learnt.size > 0 ? examples.filter((example) => learnt.has(hashOf(example))).length : 0;
  const rows = `${formatCount(count)} of these ${formatCount(examples.length)} rows`;
  return count > 0 ? [`The classifier was trained on ${rows}, so it looks better here than it is. Use new rows.`] : [];
}
