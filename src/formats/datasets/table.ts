import { pipeline, type Readable } from 'node:stream';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import {
  columnName,
  type Fields,
  foldName,
  MAX_RECORD_LENGTH,
  type Row,
  recordError,
  recordMaker,
  tooLong,
} from './fields.js';

const SEPARATORS = ['\t', ';', ',', '|'];
/** A table of one column has no separator, and spreadsheets leave its commas unquoted. */
const NO_SEPARATOR = '\x1f';
/** Beside `text`, one of these shows a header. */
const TELLING_NAMES = ['id', 'label'];
const MAX_TITLE_LINES = 5;
const BAD_QUOTE = 'a quotation mark opens a cell and does not close it. Inside quotes, write a quotation mark twice.';
const SWALLOWED =
  'a quotation mark opens a cell that takes in the next rows. Remove it, or put the cell in quotes and write the mark ' +
  'twice. If those lines are one text, use JSON Lines.';

export interface Header {
  readonly line: number;
  readonly separator: string;
  readonly names: readonly string[];
  /** Whether it has every required field. */
  readonly complete: boolean;
}

const dialect = (delimiter: string): Options => ({
  delimiter,
  record_delimiter: '\n',
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
  max_record_size: MAX_RECORD_LENGTH,
});

function cellsOf(line: string, options: Options): string[] {
  try {
    return parseAll(line, options)[0] ?? [];
  } catch {
    return [];
  }
}

/** The line and separator that give most of the wanted names; whatever stands above that line is a title. */
export function findHeader(lines: readonly string[], fields: Fields): Header {
  const fold = (field: string): string => foldName(columnName(fields, field));
  const required = fields.required.map(fold);
  const wanted = [...required, ...(fields.optional ?? []).map(fold)];
  let best = { score: -1, header: { line: 1, separator: NO_SEPARATOR, names: [] as string[], complete: false } };
  for (const [index, line] of lines.entries()) {
    for (const separator of [NO_SEPARATOR, ...SEPARATORS]) {
      const names = cellsOf(line.slice(0, 100_000), dialect(separator)).map((name) => name.trim());
      const folded = names.map(foldName);
      const complete = required.every((name) => folded.includes(name));
      const found = wanted.filter((name) => folded.includes(name)).length;
      // With no name found, the first row of several cells is the one to show in the message.
      const score = 1000 * Number(complete) + 10 * found + (found ? 0 : Math.min(names.filter(Boolean).length, 2));
      if (score > best.score) best = { score, header: { line: index + 1, separator, names, complete } };
    }
  }
  return best.header;
}

/** Tells a table from prose in a file whose name does not say. A sentence may well hold ", text,". */
export function judgeTable(lines: readonly string[], header: Header): 'table' | 'prose' | 'unclear' {
  const { line, separator, names, complete } = header;
  const filled = (cells: readonly string[]): string[] => cells.filter((cell) => cell.trim() !== '');
  const rows = filled(lines.slice(line)).map((row) => cellsOf(row, dialect(separator)));
  const aligned = rows.filter((cells) => cells.length === names.length);
  const hasColumns = [names, ...aligned].some((cells) => filled(cells).length > 1);
  if (!complete || !hasColumns || aligned.length <= rows.length / 2) return 'prose';

  const titles = filled(lines.slice(0, line - 1)).length;
  const isTelling = names.some((name) => TELLING_NAMES.includes(foldName(name)));
  // Programs put no space after a separator, and writers do.
  const isSpaced = ',;'.includes(separator) && lines[line - 1].includes(`${separator} `);
  if (isSpaced && names.some((name) => name.includes(' '))) return titles > 0 && !isTelling ? 'prose' : 'unclear';
  return (isTelling || !isSpaced) && titles <= MAX_TITLE_LINES ? 'table' : 'unclear';
}

/** Whether the first line's tabs recur down the file. Not in every line, since a cell may hold line breaks. */
export function isTabbed(lines: readonly string[]): boolean {
  const rows = lines.filter((line) => line.trim() !== '');
  const aligned = rows.filter((row) => row.split('\t').length === rows[0].split('\t').length);
  // A tab that only indents separates nothing.
  return aligned.length > rows.length / 2 && aligned.filter((row) => row.trim().includes('\t')).length > 1;
}

export async function* readTable(
  path: string,
  text: AsyncIterable<string>,
  header: Header,
  fields: Fields,
): AsyncGenerator<Row> {
  const { names, separator } = header;
  const makeRecord = recordMaker(path, header.line, names, fields);
  const parser = parse({ ...dialect(separator), raw: true });
  let line = header.line + 1;
  const rows = pipeline(skipLines(text, header.line), parser, () => {}) as Readable;
  try {
    for await (const { record, raw } of rows as AsyncIterable<{ record: string[]; raw: string }>) {
      const breaks = raw.trimEnd().includes('\n') ? record.join('').split('\n').length - 1 : 0;
      // Stray quotes are put up with inside one line; across lines they would swallow whole rows.
      if (breaks > 0 && cellsOf(raw, { ...dialect(separator), relax_quotes: false }).length === 0) {
        throw recordError(path, line, BAD_QUOTE);
      }
      if (breaks > 0 && swallowsRows(raw, header)) throw recordError(path, line, SWALLOWED);
      const cells = record.map((cell) => cell.trim());
      const width = cells.findLastIndex(Boolean) + 1;
      if (width > names.length) {
        const remedy = `Put quotes around a text that holds ${JSON.stringify(separator)}.`;
        throw recordError(path, line, `the row has ${width} cells and the header ${names.length}. ${remedy}`);
      }
      // Exports that were joined together repeat the header.
      const isHeader = width > 1 && names.every((name, at) => name === cells[at]);
      if (!isHeader) yield width > 0 ? makeRecord(cells, line) : line;
      line += 1 + breaks;
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const start =
      header.line +
      Number(error.lines) -
      String(error.raw ?? '')
        .trimEnd()
        .split('\n').length +
      1;
    throw error.code === 'CSV_MAX_RECORD_SIZE' ? tooLong(path, start) : recordError(path, start, BAD_QUOTE);
  }
}

/** Two stray quotation marks make a well-formed cell of the rows between them. */
function swallowsRows(raw: string, { separator, names }: Header): boolean {
  if (names.length < 2 || raw.split('"').length !== 3) return false;
  const rows = raw.split('\n').flatMap((line) => (line.trim() === '' ? [] : [line.split(separator)]));
  if (separator === '\t') return rows[0].length === names.length && rows.every((cells) => cells.length > 1);
  // Texts hold commas, so there it also takes a column of numbers or ids that runs through every line.
  const runsThrough = (at: number): boolean => rows.every((cells) => /^[\w.-]*\d$/.test(cells[at]));
  return rows.every((cells) => cells.length === names.length) && names.some((_, at) => runsThrough(at));
}

/** A title may hold a lone quotation mark, so the parser never sees it. */
async function* skipLines(text: AsyncIterable<string>, count: number): AsyncGenerator<string> {
  let left = count;
  for await (const piece of text) {
    let start = 0;
    while (left > 0 && start < piece.length) if (piece[start++] === '\n') left--;
    yield piece.slice(start);
  }
}
