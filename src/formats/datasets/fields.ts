import { formatCount, listNames, quote, WordwellError } from '../../errors.js';
import { normalize } from '../../text/normalize.js';
import { displayName } from './decode.js';

/** The longest record, in characters. */
export const MAX_RECORD_LENGTH = 64_000_000;

/** The fields to read from each record. Names match whatever their letter case and surrounding spaces. */
export interface Fields<Required extends string = string, Optional extends string = string> {
  readonly required: readonly Required[];
  readonly optional?: readonly Optional[];
  /** What the file calls a field, where that differs: `{ text: 'review' }`. */
  readonly columns?: Readonly<Partial<Record<NoInfer<Required | Optional>, string>>>;
  /** The flag that names a field's column. By default only `text` has one, `--column`. */
  readonly flagFor?: (field: string) => string;
}

export interface DataRecord<Required extends string = string, Optional extends string = string> {
  /** The line it starts on, from 1. */
  readonly line: number;
  /** A required field may be empty. An optional one that is empty or null is left out. */
  readonly values: Record<Required, string> & Partial<Record<Optional, string>>;
  /** Every other column or key, under the file's own name: text from a table, any value from JSON Lines. */
  readonly extra: Record<string, unknown>;
  /** All labels of a `__label__` line, without the prefix. `values.label` is the first. */
  readonly labels?: readonly string[];
}

/** A record, or the line number of a blank row. */
export type Row = DataRecord | number;

export function recordError(path: string, line: number, problem: string): WordwellError {
  return new WordwellError('invalid_data', `${displayName(path)}, line ${line}: ${problem}`);
}

export function tooLong(path: string, line: number): WordwellError {
  const limit = formatCount(MAX_RECORD_LENGTH);
  return recordError(path, line, `the record is longer than the limit of ${limit} characters. Split it.`);
}

/** Turkish spreadsheets upper-case `id` to `İD` and lower-case `ID` to `ıd`. */
export function foldName(name: string): string {
  return normalize(name).trim().replace(/[İı]/g, 'i').toLowerCase();
}

export function columnName(fields: Fields, field: string): string {
  return fields.columns?.[field] ?? field;
}

/** Turns rows that have these column names into records. */
export function recordMaker(
  path: string,
  headerLine: number,
  names: readonly string[],
  fields: Fields,
): (cells: readonly unknown[], line: number) => DataRecord {
  const locate = (field: string): number => {
    const wanted = columnName(fields, field);
    const alike = names.filter((name) => foldName(name) === foldName(wanted));
    const matches = alike.includes(wanted) ? alike.filter((name) => name === wanted) : alike;
    if (matches.length > 1) throw recordError(path, headerLine, `${quote(wanted)} is there twice. Rename one.`);
    if (matches.length === 0 && (fields.required.includes(field) || wanted !== field)) {
      const flag = fields.flagFor?.(field) ?? (field === 'text' && '--column');
      const remedy = flag && wanted === field ? ` Pass ${flag} NAME to read one of them as ${field}.` : '';
      const problem = `there is no ${quote(wanted)}. The fields found are: ${listNames(names)}.`;
      throw recordError(path, headerLine, problem + remedy);
    }
    return names.indexOf(matches[0]);
  };
  const wanted = [...fields.required, ...(fields.optional ?? [])];
  const places = wanted.map(locate);
  const others = [...names.keys()].filter((place) => !places.includes(place) && names[place] !== '');

  return (cells, line) => {
    const values: Record<string, string> = {};
    for (const [index, field] of wanted.entries()) {
      const cell = cells[places[index]];
      if (index >= fields.required.length && (cell ?? '') === '') continue;
      const problem = problemWith(cell);
      if (problem) throw recordError(path, line, `${quote(columnName(fields, field))} ${problem}.`);
      values[field] = String(cell);
    }
    // fromEntries keeps a column named __proto__ as data.
    return { line, values, extra: Object.fromEntries(others.map((place) => [names[place], cells[place] ?? ''])) };
  };
}

function problemWith(cell: unknown): string | undefined {
  if (cell === undefined || cell === null) return 'has no value';
  if (typeof cell === 'object') return 'is a list or an object, where text is expected';
  if (typeof cell === 'number' && Math.abs(cell) > Number.MAX_SAFE_INTEGER) {
    return 'is a number too large to read exactly. Put it in quotes';
  }
  return undefined;
}
