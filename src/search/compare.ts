// Tests of one metadata value against a filter's operand.
import { quote } from '../errors.js';
import { booleansIn, datesIn, numbersIn, type Readings } from './cells.js';
import type { Scalar } from './types.js';

/** Whether a value passes, or else why that cannot be told. `styles` are those that its column is seen to have. */
export type Test = (value: unknown, styles?: ReadonlySet<string>) => boolean | string;
export type Order = (value: Scalar, limit: Scalar) => boolean;

function judge(
  cell: string,
  all: Readings,
  passes: (value: Scalar) => boolean,
  styles?: ReadonlySet<string>,
): boolean | string {
  const shown = styles ? all.filter(([style]) => styles.has(style)) : all;
  const [first, second] = shown.length > 0 ? shown : all;
  if (!first) return false;
  const verdict = passes(first[1]);
  if (!second || passes(second[1]) === verdict) return verdict;
  const problem = `${quote(cell)} could be ${first[1]} or ${second[1]}, and the key's other values do not settle it`;
  return `${problem}. Add it again in a plain form: 1500, 1.5 or 2024-03-15`;
}

/** A table's cells are all text, so a number, date or boolean also matches text that spells it. */
export function equalsAny(items: readonly Scalar[]): Test {
  const wanted = new Set<unknown>(items);
  const passes = (value: Scalar): boolean => wanted.has(value);
  const readers = [
    ...(items.some((item) => typeof item === 'number') ? [numbersIn] : []),
    ...(items.some((item) => typeof item === 'boolean') ? [booleansIn] : []),
    ...(items.some((item) => typeof item === 'string' && /^\d{4}-\d\d-/.test(item)) ? [datesIn] : []),
  ];
  return (value, styles) => {
    if (wanted.has(value)) return true;
    if (typeof value !== 'string') return false;
    for (const read of readers) {
      const verdict = judge(value, read(value), passes, styles);
      if (verdict) return verdict;
    }
    return false;
  };
}

export function inRange(inOrder: Order, operand: number | string): Test {
  const isNumber = typeof operand === 'number';
  const date = isNumber ? undefined : datesIn(operand)[0]?.[1];
  const limit = date ?? operand;
  const passes = (value: Scalar): boolean => inOrder(value, limit);
  if (!isNumber && date === undefined) return (value) => typeof value === 'string' && passes(value);
  // Four digits alone may be a code as well as a year.
  const mayBeText = !isNumber && operand.length === 4;
  return (value, styles) => {
    if (typeof value !== 'string') return isNumber && typeof value === 'number' && passes(value);
    const readings = isNumber ? numbersIn(value) : datesIn(value);
    if (readings.length > 0) return judge(value, readings, passes, styles);
    if (mayBeText) return passes(value);
    // With no digit, it is an empty cell or a stand-in for one.
    if (!/\d/.test(value)) return false;
    const kind = isNumber ? 'a number, such as 1500 or 1.5' : 'a date, such as 2024-03-15';
    return `${quote(value)} cannot be read as ${kind}. Add it again as one, or leave it out with $ne`;
  };
}
