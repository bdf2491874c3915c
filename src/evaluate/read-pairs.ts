import { parse } from 'csv-parse/sync';
import { listNames, quote } from '../errors.js';
import { readRecords, recordError } from '../formats/datasets/records.js';
import { findHeader } from '../formats/datasets/table.js';
import { DECIMAL } from '../kernels/float-parser.js';

const HEAD_LINES = 50;
const SEPARATORS = ['\t', ';', ',', '|', ' '];
const NAMED_COLUMNS = [
  ['word-pairs', 'word1', 'word2'],
  ['sentence-pairs', 'sentence1', 'sentence2'],
] as const;

export interface Pair {
  readonly first: string;
  readonly second: string;
  /** How alike people found them, on any scale. */
  readonly score: number;
}

interface PairSet {
  readonly task: 'word-pairs' | 'sentence-pairs';
  readonly items: Pair[];
}

interface PairOptions {
  readonly scoreColumn?: string;
  readonly gensim?: boolean;
}

/** Reads three columns by position, or else the named columns of JSON Lines or a wider table. */
export async function readPairs(path: string, lines: string[], options: PairOptions): Promise<PairSet> {
  const head = lines.filter((line) => line !== '' && !/^#( |$)/.test(line)).slice(0, HEAD_LINES);
  for (const [task, first, second] of NAMED_COLUMNS) {
    const header = findHeader(head, { required: [first, second] });
    const isJson = head[0]?.startsWith('{') && head[0].toLowerCase().includes(`"${first}"`);
    const inOrder =
      header.names.filter(Boolean).length === 3 && /1$/.test(header.names[0]) && /2$/.test(header.names[1]);
    if (isJson || (header.complete && (!inOrder || options.scoreColumn))) {
      return { task, items: await readByName(path, first, second, options.scoreColumn) };
    }
  }
  if (options.scoreColumn) {
    throw recordError(path, 1, '--score-column needs a header with word1 and word2, or sentence1 and sentence2.');
  }
  return readByPosition(path, lines, head, options);
}

async function readByName(path: string, first: string, second: string, scoreColumn?: string): Promise<Pair[]> {
  const pairs: Pair[] = [];
  const fields = { required: [first, second], optional: ['score'], columns: { score: scoreColumn } };
  for await (const { line, values, extra } of readRecords(path, fields)) {
    if (values.score === undefined) {
      const others = `If it is one of the other fields (${listNames(Object.keys(extra))}), name that with --score-column.`;
      throw recordError(path, line, `there is no score. ${others}`);
    }
    const score = parseScore(values.score);
    if (score === undefined) throw recordError(path, line, `the score ${quote(values.score)} is not a number.`);
    pairs.push({ first: values[first], second: values[second], score });
  }
  return pairs;
}

function readByPosition(path: string, lines: string[], head: string[], { gensim }: PairOptions): PairSet {
  const samples = SEPARATORS.map((separator) => head.flatMap((line) => pairOf(cellsOf(line, separator)) ?? []));
  const sample = samples.reduce((best, pairs) => (pairs.length > best.length ? pairs : best));
  const separator = SEPARATORS[samples.indexOf(sample)];
  const sentences = sample.filter(({ first, second }) => first.includes(' ') && second.includes(' '));
  const task = sentences.length > sample.length / 2 ? 'sentence-pairs' : 'word-pairs';

  const rows = lines
    .map((text, index) => ({ text, line: index + 1, cells: cellsOf(text, separator) }))
    // A sentence may start with a hashtag.
    .filter(({ text, cells }) => cells.length > 0 && (text[0] !== '#' || (task === 'sentence-pairs' && pairOf(cells))));
  const first = rows.findIndex(({ cells }) => pairOf(cells));
  if (first < 0) return { task, items: [] };
  // Titles and a header may stand above the pairs, but a first pair with a bad score must not pass for one.
  const start = first > 0 && !isHeading(rows[first - 1].cells, separator) ? first - 1 : first;
  const items = rows.slice(start).flatMap(({ text, line, cells }) => {
    const pair = pairOf(cells);
    if (pair || gensim) return pair ?? [];
    throw recordError(path, line, `expected two texts and a numeric score, but found ${quote(text)}.`);
  });
  return { task, items };
}

function isHeading(cells: string[], separator: string): boolean {
  if (cells.length !== 3) return cells.length === 1 || separator === ' ';
  return /^\p{L}/u.test(cells[2]) && !/^(n\/?a|nan|null|none|inf|infinity)$|\d[.,]\d/i.test(cells[2]);
}

function cellsOf(line: string, separator: string): string[] {
  // A sentence in a tab-separated file may open a quotation and never close it.
  const dialect = { delimiter: separator, relax_quotes: true, ltrim: true, skip_records_with_error: true };
  const [unquoted] = line.includes('"') ? parse(line, dialect) : [];
  const cells = (unquoted?.length >= 3 ? unquoted : line.split(separator)).map((cell) => cell.trim());
  return cells.filter(Boolean);
}

function pairOf(cells: string[]): Pair | undefined {
  const score = cells.length === 3 ? parseScore(cells[2]) : undefined;
  return score === undefined ? undefined : { first: cells[0], second: cells[1], score };
}

/** Scores are small, so a comma in one can only be a decimal comma. */
function parseScore(text: string): number | undefined {
  const decimal = text.trim().replace(',', '.').replace('−', '-');
  return DECIMAL.test(decimal) && Number.isFinite(Number(decimal)) ? Number(decimal) : undefined;
}
