import { formatBytes, formatCount } from '../errors.js';
import type { ModelInfo } from '../store/describe.js';
import { printJson, printTable } from './print.js';
import { printFidelity } from './print-fidelity.js';

/** Describes a model as `info` does; commands that make one end with this. */
export function printInfo(name: string, info: ModelInfo, json: boolean | undefined): void {
  if (json) {
    printJson({ name, ...info });
    return;
  }
  const { bytes, notes = [], language, fidelity, ...rest } = info;
  const fields = Object.entries({ name, ...rest, language: language ?? 'unknown', size: formatBytes(bytes) });
  printTable([
    ...fields.filter(([, value]) => value !== undefined).map(([field, value]) => [field, shown(value)]),
    ...(notes as string[]).map((note) => ['note', note]),
  ]);
  if (!fidelity) return;
  console.log();
  printFidelity(fidelity);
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
