// What a table's cell spells. Cells are stored as they came, and read only when a filter compares them.
import { foldName } from '../formats/datasets/fields.js';

/** A cell's value under each way of writing that it fits: `1.500` fits two, and `99,90` one. */
export type Readings = readonly (readonly [style: string, value: number | string | boolean])[];

const CURRENCY = /\s?(\p{Sc}|TL)\s?/u;
const NUMBER_STYLES = [
  ['point', /^[-+]?(\d{1,15}|[1-9]\d{0,2}([,\s]\d{3}){1,4}|(?=\.))(\.\d+)?(e[-+]\d+)?$/i, /[,\s]/g],
  ['comma', /^[-+]?(\d{1,15}|[1-9]\d{0,2}([.\s]\d{3}){1,4})(,\d+)?(e[-+]\d+)?$/i, /[.\s]/g],
] as const;
const LOCAL_DATE = /^(\d\d?)([./-])(\d\d?)\2(\d{4})(?: (\d\d?)(:\d\d(?::\d\d)?))?$/;
const ISO_DATE = /^\d{4}(-\d\d(-\d\d([T ].+)?)?)?$/;
/** Excel writes these in its own language. */
const TRUE = ['true', 'doğru', 'wahr', 'vrai', 'verdadero'];
const FALSE = ['false', 'yanliş', 'falsch', 'faux', 'falso'];

export function numbersIn(cell: string): Readings {
  if (/^-?\d{1,15}$/.test(cell)) return [['any', Number(cell)]];
  const bare = cell.replace(CURRENCY, '').replace('−', '-').trim();
  return NUMBER_STYLES.filter(([, form]) => form.test(bare)).map(
    ([style, , grouping]) => [style, Number(bare.replace(grouping, '').replace(',', '.'))] as const,
  );
}

/** Dates as ISO 8601, whose order as text is their order in time. */
export function datesIn(cell: string): Readings {
  if (ISO_DATE.test(cell)) return [['any', cell.replace(' ', 'T')]];
  const [, first, mark, second, year, hour, minutes] = LOCAL_DATE.exec(cell) ?? [];
  if (!year) return [];
  const time = hour ? `T${hour.padStart(2, '0')}${minutes}` : '';
  const reading = (style: string, day: string, month: string): Readings =>
    Number(month) > 12 || Number(day) > 31
      ? []
      : [[style, `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}${time}`]];
  // Nobody puts the month first with dots.
  if (mark === '.') return reading('any', first, second);
  return [...reading('day', first, second), ...reading('month', second, first)];
}

export function booleansIn(cell: string): Readings {
  const word = cell.length < 10 ? foldName(cell) : '';
  return TRUE.includes(word) || FALSE.includes(word) ? [['any', TRUE.includes(word)]] : [];
}

/** The ways of writing that a cell proves its column to have. */
export function stylesShownBy(cell: string): string[] {
  return [numbersIn(cell), datesIn(cell)].flatMap((readings) => (readings.length === 1 ? [readings[0][0]] : []));
}
