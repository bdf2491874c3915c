import { quote, WordwellError } from '../errors.js';
import { datesIn } from './cells.js';
import { equalsAny, inRange, type Order, type Test } from './compare.js';
import { isObject } from './documents.js';
import type { Metadata, Scalar } from './types.js';

const MAX_CONDITIONS = 256;
const OPERATORS = '$eq, $ne, $in, $nin, $gt, $gte, $lt, $lte and $exists';

/** One metadata key in one segment: its distinct values, and the rows that have each. */
export type Column = [values: unknown[], rows: number[][]];

/** A checked filter. A leaf holds for the rows with a value that passes its test or, if negated, for the others. */
export type Condition =
  | { readonly key: string; readonly test: Test; readonly negated: boolean }
  | { readonly every: boolean; readonly parts: readonly Condition[] };

const isScalar = (value: unknown): value is Scalar => ['string', 'number', 'boolean'].includes(typeof value);

/** A list counts as each of its items. What a filter cannot compare is kept as null, so that it still exists. */
export function columnsOf(metadata: readonly Metadata[]): Map<string, Column> {
  const byKey = new Map<string, Map<unknown, number[]>>();
  for (const [row, fields] of metadata.entries()) {
    for (const [key, field] of Object.entries(fields)) {
      if (field === null) continue;
      const byValue = byKey.get(key) ?? new Map<unknown, number[]>();
      byKey.set(key, byValue);
      for (const item of Array.isArray(field) && field.length > 0 ? field : [field]) {
        const value = isScalar(item) ? item : null;
        const rows = byValue.get(value);
        if (rows) rows.push(row);
        else byValue.set(value, [row]);
      }
    }
  }
  return new Map(Array.from(byKey, ([key, byValue]) => [key, [[...byValue.keys()], [...byValue.values()]]]));
}

const ORDERS = new Map<string, Order>([
  ['$gt', (value, limit) => value > limit],
  ['$gte', (value, limit) => value >= limit],
  ['$lt', (value, limit) => value < limit],
  ['$lte', (value, limit) => value <= limit],
]);

export const refusal = (problem: string): Error => new WordwellError('invalid_request', `filter: ${problem}.`);

function leafOf(key: string, operator: string, operand: unknown): Condition {
  const needs = (what: string): Error => refusal(`${operator} on ${quote(key)} needs ${what}`);
  const inOrder = ORDERS.get(operator);
  if (inOrder) {
    if (typeof operand !== 'number' && typeof operand !== 'string') throw needs('a number or a string');
    if (typeof operand === 'string' && new Set(datesIn(operand).map(([, date]) => date)).size > 1) {
      throw needs(`its date in the form 2024-03-15, since ${quote(operand)} could have the day or the month first`);
    }
    return { key, test: inRange(inOrder, operand), negated: false };
  }
  if (operator === '$exists') {
    if (typeof operand !== 'boolean') throw needs('true or false');
    return { key, test: () => true, negated: !operand };
  }
  const takesList = operator === '$in' || operator === '$nin';
  if (!takesList && operator !== '$eq' && operator !== '$ne') {
    throw refusal(`${quote(operator)} on ${quote(key)} is not an operator. They are ${OPERATORS}`);
  }
  const items = takesList ? operand : [operand];
  if (!Array.isArray(items) || !items.every(isScalar)) {
    throw needs(takesList ? 'a list of strings, numbers or booleans' : 'a string, number or boolean; see $in, $exists');
  }
  return { key, test: equalsAny(items), negated: operator === '$ne' || operator === '$nin' };
}

export function parseFilter(filter: unknown): Condition {
  let conditions = 0;
  function counted<Item>(items: Item[]): Item[] {
    conditions += items.length;
    if (conditions <= MAX_CONDITIONS) return items;
    throw new WordwellError('limit_exceeded', `filter: it has over ${MAX_CONDITIONS} parts. $in takes a long list.`);
  }
  function parseField([key, value]: [string, unknown]): Condition {
    // Only a list makes these operators, so they can be metadata keys too.
    if ((key === '$and' || key === '$or') && Array.isArray(value)) {
      return { every: key === '$and', parts: counted(value).map(parse) };
    }
    if (!isObject(value)) return leafOf(key, '$eq', value);
    const parts = counted(Object.entries(value)).map(([operator, operand]) => leafOf(key, operator, operand));
    if (parts.length === 0) throw refusal(`${quote(key)} has no operator. They are ${OPERATORS}`);
    return { every: true, parts };
  }
  function parse(part: unknown): Condition {
    if (!isObject(part)) throw refusal('a filter is an object of conditions by metadata key');
    return { every: true, parts: counted(Object.entries(part)).map(parseField) };
  }
  return parse(filter);
}
