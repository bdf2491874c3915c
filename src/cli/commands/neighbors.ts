import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { formatCount, quote, WordwellError } from '../../errors.js';
import type { Model } from '../../model/model.js';
import type { Neighbor, NeighborOptions, NeighborQuery } from '../../model/neighbor-query.js';
import { hintAtCase } from '../case-hint.js';
import { runJob } from '../job.js';
import {
  cacheDirOption,
  decimal,
  ignoreCaseOption,
  integer,
  jsonOption,
  modelArgument,
  threadsOption,
  verbatimOption,
} from '../options.js';
import { printable, printJson, printTable } from '../print.js';
import { type ModelFlags, withModel } from '../with-model.js';

/** Answers are printed after each this many words. */
const BATCH_WORDS = 1024;

interface Flags extends ModelFlags, Omit<NeighborOptions, 'among'> {
  readonly positive?: string[];
  readonly negative?: string[];
  readonly file?: string;
  readonly among?: string;
  readonly column?: string;
}

const EXAMPLES = `
Examples:
  wordwell neighbors starter coffee
  wordwell neighbors starter --positive son mother --negative father
  wordwell neighbors starter --file words.txt --search approximate > neighbors.tsv`;

export function addNeighborsCommand(program: Command): void {
  program
    .command('neighbors')
    .description('print the words closest to words, or solve an analogy')
    .addArgument(modelArgument())
    .argument('[words...]', 'each gets its own list')
    .option('-k <count>', 'neighbours for each word', integer(), 10)
    .option('--positive <words...>', 'words to be near')
    .option('--negative <words...>', 'words to be far from')
    .addOption(new Option('--method <name>', 'score an analogy by 3CosAdd or 3CosMul').choices(['add', 'multiply']))
    .option('--file <file>', 'read the words from a file, one a line, or - for standard input')
    .option('--column <name>', 'the column that holds the words, if a file is a table')
    .option('--most-frequent <count>', 'search only this many of the most frequent words', integer())
    .option('--among <file>', 'search only the words in this file')
    .option('--min-similarity <number>', 'leave out words less similar than this', decimal(-1, 1e6))
    .addOption(new Option('--search <kind>', 'exact unless you say otherwise').choices(['exact', 'approximate']))
    .option('--recall <share>', 'of the true neighbours, for approximate search (default: 0.95)', decimal(0, 1))
    .addOption(threadsOption())
    .addOption(verbatimOption())
    .addOption(ignoreCaseOption())
    .addOption(jsonOption())
    .addOption(cacheDirOption())
    .addHelpText('after', EXAMPLES)
    .action(async (path: string, words: string[], flags: Flags) => {
      const { file, column, positive, negative } = flags;
      if ([words.length > 0, file, positive ?? negative].filter(Boolean).length !== 1) {
        throw new WordwellError('invalid_request', 'Give just one of words, --file, or --positive and --negative.');
      }
      const options = { ...flags, among: flags.among ? await readWords(flags.among, column) : undefined };
      const many = file ? await readWords(file, column) : words;
      await withModel('words', path, flags, (model) => {
        hintAtCase(model, [...many, ...(positive ?? []), ...(negative ?? [])], flags);
        return file || words.length > 1
          ? printMany(model, many, options)
          : printOne(model, { word: words[0], positive, negative }, options);
      });
    });
}

async function readWords(path: string, column?: string): Promise<string[]> {
  const { readRecords } = await import('../../formats/datasets/records.js');
  const words: string[] = [];
  for await (const { values } of readRecords(path, { required: ['text'], columns: { text: column } })) {
    words.push(values.text.replace(/^[ \t]+|[ \t]+$/g, ''));
  }
  return words;
}

const withoutRank = ({ word, similarity }: Neighbor): object => ({ word, similarity });

async function printOne(model: Model, query: NeighborQuery, options: NeighborOptions & ModelFlags): Promise<void> {
  const neighbors = await model.neighbors(query, options);
  if (options.json) printJson({ model: model.name, neighbors: neighbors.map(withoutRank) });
  else printTable(neighbors.map(({ word, similarity }) => [word, similarity.toFixed(6)]));
}

/** Prints a line for each neighbour, separated by tabs, or a line of JSON for each word. */
async function printMany(model: Model, words: string[], options: NeighborOptions & ModelFlags): Promise<void> {
  const lines = (word: string, neighbors: Neighbor[] | null): string[] =>
    options.json
      ? [`${JSON.stringify({ word, neighbors: neighbors?.map(withoutRank) ?? null })}\n`]
      : (neighbors ?? []).map((one) => `${printable(word)}\t${printable(one.word)}\t${one.similarity.toFixed(6)}\n`);
  const missing: string[] = [];
  await runJob(async ({ signal, onProgress }) => {
    for (let first = 0; first < words.length; first += BATCH_WORDS) {
      const batch = words.slice(first, first + BATCH_WORDS);
      const results = await model.neighborsBatch(batch, { ...options, signal });
      missing.push(...batch.filter((_, at) => !results[at]));
      const text = batch.flatMap((word, at) => lines(word, results[at])).join('');
      if (!process.stdout.write(text)) await once(process.stdout, 'drain', { signal });
      if (!process.stdout.isTTY) onProgress({ stage: 'Searching', done: first + batch.length, total: words.length });
    }
  });
  if (missing.length > 0) {
    const counts = `${formatCount(missing.length)} of ${formatCount(words.length)} words`;
    console.error(`${model.name} has no vector for ${counts}, starting with ${quote(missing[0])}.`);
  }
}
