import { listNames, WordwellError } from '../../errors.js';
import type { JobOptions } from '../../progress.js';
import { displayName, readText } from './decode.js';
import {
  type DataRecord,
  type Fields,
  MAX_RECORD_LENGTH,
  type Row,
  recordError,
  recordMaker,
  tooLong,
} from './fields.js';
import { splitCorpus, splitLines } from './lines.js';
import { findHeader, type Header, isTabbed, judgeTable, readTable } from './table.js';

export type { DataRecord, Fields } from './fields.js';
export { recordError } from './fields.js';

/** How far down a header is looked for. */
const HEAD_LINES = 30;
const HEAD_LENGTH = 1 << 18;
/** As the text's column, this asks for plain lines whatever the file looks like. */
const WHOLE_LINE = '*';
const LABELS = /(?:^|\s)__label__(\S*)/g;

export interface RecordOptions extends JobOptions {
  /** Give an empty record for each blank row, so that records keep their places. Those at the end are still skipped. */
  readonly keepBlank?: boolean;
}

type Layout = 'text' | 'labelled' | 'json' | Header;
type LineReader = (content: string, line: number) => DataRecord;

/**
 * The records of a CSV, TSV, JSON Lines, `__label__` or plain text file, streamed; blank rows are skipped. Plain text
 * has the one field `text`, and `__label__` lines have `text` and `label`.
 */
export async function* readRecords<Required extends string, Optional extends string = never>(
  path: string,
  fields: Fields<Required, Optional>,
  options?: RecordOptions,
): AsyncGenerator<DataRecord<Required, Optional>> {
  const [layout, text] = await open(path, fields, options);
  const values = Object.fromEntries(fields.required.map((field) => [field, '']));
  const blanks: DataRecord[] = [];
  for await (const row of parseRows(path, text, layout, fields)) {
    if (typeof row !== 'number') {
      if (blanks.length > 0) yield* blanks.splice(0) as DataRecord<Required, Optional>[];
      yield row as DataRecord<Required, Optional>;
    } else if (options?.keepBlank) {
      blanks.push({ line: row, values, extra: {} });
    }
  }
}

/** The texts of a corpus: the lines of plain text, as `splitCorpus` cuts them, or the `text` of each record. */
export async function* readCorpus(
  path: string,
  options: JobOptions & { column?: string } = {},
): AsyncGenerator<string> {
  const fields = { required: ['text'], columns: { text: options.column } };
  const [layout, text] = await open(path, fields, options);
  if (layout === 'text' && (options.column ?? WHOLE_LINE) === WHOLE_LINE) {
    for await (const lines of splitCorpus(text)) for (const line of lines) if (line.trim() !== '') yield line;
  } else {
    for await (const row of parseRows(path, text, layout, fields)) if (typeof row !== 'number') yield row.values.text;
  }
}

async function open(path: string, fields: Fields, options?: JobOptions): Promise<[Layout, AsyncGenerator<string>]> {
  const rest = readText(path, options);
  let head = '';
  for (let piece = await rest.next(); !piece.done; piece = await rest.next()) {
    head += piece.value;
    if (head.length >= HEAD_LENGTH) break;
  }
  async function* whole(): AsyncGenerator<string> {
    try {
      yield head;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  }
  return [layoutOf(path, head.trimEnd().split('\n', HEAD_LINES), fields), whole()];
}

function layoutOf(path: string, lines: string[], fields: Fields): Layout {
  const ending = /\.(\w+)(\.gz)?$/.exec(path.toLowerCase())?.[1] ?? '';
  const first = lines.find((line) => line.trim() !== '');
  if (first === undefined) return 'text';
  if (/\0.\0.\0/.test(first)) throw recordError(path, 1, 'this is binary data or unmarked UTF-16. Save it as UTF-8.');
  if (fields.columns?.text === WHOLE_LINE) return 'text';
  if (['jsonl', 'ndjson', 'json'].includes(ending) || /^\s*(\[\s*)?\{\s*"[^"]*"\s*:/.test(first)) return 'json';
  const header = findHeader(lines, fields);
  const namedTable = ending === 'csv' || ending === 'tsv';
  const verdict = judgeTable(lines, header);
  if (namedTable ? header.complete : verdict === 'table') return header;
  if (first.search(LABELS) >= 0) return 'labelled';
  const needsColumns = fields.required.length > 1 || fields.columns?.text !== undefined;
  if (namedTable || (needsColumns && header.names.length > 1)) return header;
  const orPlain = `For plain text, pass --column "${WHOLE_LINE}".`;
  if (verdict === 'prose') {
    if (!isTabbed(lines)) return 'text';
    const names = listNames(first.trim().split('\t'));
    const problem = `the lines are split by tabs like a table's, but none of ${names} is "text"`;
    throw recordError(path, lines.indexOf(first) + 1, `${problem}. For a table, pass --column NAME. ${orPlain}`);
  }
  const remedy = `For a table, pass --column text. ${orPlain}`;
  throw recordError(path, header.line, `this could be a table's header or a sentence. ${remedy}`);
}

async function* parseRows(
  path: string,
  text: AsyncGenerator<string>,
  layout: Layout,
  fields: Fields,
): AsyncGenerator<Row> {
  if (typeof layout === 'object') return yield* readTable(path, text, layout, fields);
  const read = { text: plainReader, labelled: labelledReader, json: jsonReader }[layout](path, fields);
  let line = 0;
  const refuse = (): never => {
    throw tooLong(path, line + 1);
  };
  for await (const lines of splitLines(text, MAX_RECORD_LENGTH, refuse)) {
    for (const content of lines) {
      line++;
      yield content.trim() === '' ? line : read(content, line);
    }
  }
}

function plainReader(path: string, fields: Fields): LineReader {
  let makeRecord: ReturnType<typeof recordMaker> | undefined;
  return (content, line) => {
    if (fields.required.some((field) => field !== 'text')) {
      const needed = `a header or keys that name ${fields.required.join(' and ')}`;
      throw new WordwellError('invalid_data', `${displayName(path)} is plain text, but this needs ${needed}.`);
    }
    makeRecord ??= recordMaker(path, line, [fields.columns?.text === WHOLE_LINE ? WHOLE_LINE : 'text'], fields);
    return makeRecord([content.trim()], line);
  };
}

function labelledReader(path: string, fields: Fields): LineReader {
  const makeRecord = recordMaker(path, 1, ['text', 'label'], fields);
  return (content, line) => {
    const labels = Array.from(content.matchAll(LABELS), ([, label]) => label);
    return { ...makeRecord([content.replace(LABELS, '').trim(), labels[0]], line), labels };
  };
}

function jsonReader(path: string, fields: Fields): LineReader {
  let names: string[] = [];
  let makeRecord: ReturnType<typeof recordMaker> | undefined;
  return (content, line) => {
    const object = parseObject(content);
    if (!object) {
      const remedy = /^\s*\[/.test(content) ? "Convert a JSON array with jq -c '.[]'." : 'Each line must hold one.';
      throw recordError(path, line, `this is not a whole JSON object. ${remedy}`);
    }
    const keys = Object.keys(object);
    if (!makeRecord || keys.length !== names.length || keys.some((key, index) => key !== names[index])) {
      names = keys;
      makeRecord = recordMaker(path, line, names, fields);
    }
    return makeRecord(Object.values(object), line);
  };
}

function parseObject(content: string): object | undefined {
  try {
    // Joining files leaves byte-order marks at the start of lines; trim() removes them.
    return content.trimStart().startsWith('{') ? JSON.parse(content.trim()) : undefined;
  } catch {
    return undefined;
  }
}
