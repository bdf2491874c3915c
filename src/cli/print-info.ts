import { formatBytes, formatCount } from '../errors.js';
import type { ModelInfo } from '../store/describe.js';
import type { IndexSummary } from '../store/index-summary.js';
import { printJson, printTable } from './print.js';
import { printFidelity } from './print-fidelity.js';

/** Describes a model as `info` does; commands that make one end with this. */
export function printInfo(name: string, info: ModelInfo, json: boolean | undefined): void {
  if (json) {
    printJson({ name, ...info });
    return;
  }
  const { bytes, notes = [], language, fidelity, index, ...rest } = info;
  const fields = Object.entries({ name, ...rest, language: language ?? 'unknown', size: formatBytes(bytes) });
  printTable([
    ...fields.filter(([, value]) => value !== undefined).map(([field, value]) => [field, shown(value)]),
    ...(index ? [['approximate', recallsOf(index as IndexSummary)]] : []),
    ...(notes as string[]).map((note) => ['note', note]),
  ]);
  if (!fidelity) return;
  console.log();
  printFidelity(fidelity);
}

function recallsOf({ curves }: IndexSummary): string {
  const { recalls = [], costs = [] } = curves.words ?? curves.clusters ?? {};
  const levels = recalls.map((recall, level) => `${recall} (${Number((100 * costs[level]).toPrecision(2))}%)`);
  return `${curves.words ? 'with' : 'without'} lists; a word's recall (and work, against an exact search): ${levels.join(', ')}`;
}

function shown(value: unknown): string {
  if (typeof value === 'number')
    return Number.isInteger(value) ? formatCount(value) : `${Number(value.toPrecision(4))}`;
  if (Array.isArray(value)) return value.map(shown).join(', ');
  if (typeof value !== 'object' || value === null) return String(value);
  return Object.entries(value)
    .filter(([, inner]) => inner !== undefined)
    .map(([field, inner]) => (typeof inner === 'object' ? `${field} (${shown(inner)})` : `${field} ${shown(inner)}`))
    .join(', ');
}
