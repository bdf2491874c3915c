import { formatCount, WordwellError } from '../errors.js';

export interface Coverage {
  /** The indexes of the items that every model covers. Only these are scored, so that scores can be compared. */
  readonly shared: number[];
  /** The share of all items that each model covers. */
  readonly coverage: number[];
}

/** `covered` says, for each model, which items it can answer. */
export function sharedItems(names: readonly string[], covered: readonly boolean[][], needed: number): Coverage {
  const total = covered[0].length;
  const shared = [...covered[0].keys()].filter((item) => covered.every((items) => items[item]));
  const counts = covered.map((items) => items.filter(Boolean).length);
  if (shared.length >= needed) return { shared, coverage: counts.map((count) => count / total) };
  const each = names.map((name, model) => `${name} covers ${formatCount(counts[model])}`).join(', ');
  const problem = `Of ${formatCount(total)} items, ${shared.length} can be scored (${each}), and at least ${needed} must be.`;
  throw new WordwellError('invalid_data', `${problem} Is the test set in the model's language?`);
}
