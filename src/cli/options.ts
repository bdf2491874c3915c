import { Argument, InvalidArgumentError, Option } from 'commander';
import { setThreadCount } from '../kernels/threads.js';

const SIZE_UNITS: Readonly<Record<string, number>> = {
  '': 1,
  k: 1e3,
  m: 1e6,
  g: 1e9,
  ki: 2 ** 10,
  mi: 2 ** 20,
  gi: 2 ** 30,
};

/** A parser for a whole number in a range. */
export function integer(least = 1, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\d[\d_]*$/.test(text) ? Number(text.replaceAll('_', '')) : Number.NaN;
    if (value >= least && value <= most) return value;
    const range = most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of at least ${least}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

/** A parser for any number in a range. */
export function decimal(least: number, most: number): (text: string) => number {
  return (text) => {
    if (text.trim() !== '' && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${least} to ${most}.`);
  };
}

/** Parses a size in bytes: 90MB is 90,000,000 and 16MiB is 16,777,216. */
export function size(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([kmg]i?)?b?$/.exec(text.toLowerCase()) ?? [];
  const bytes = Math.floor(Number(amount) * SIZE_UNITS[unit]);
  if (bytes >= 1) return bytes;
  throw new InvalidArgumentError('Give a size such as 90MB.');
}

export const modelArgument = (): Argument => new Argument('<model>', 'a store, a model file, or "starter"');

export const cacheDirOption = (): Option =>
  new Option('--cache-dir <dir>', 'where model files are imported to (default: ~/.cache/wordwell)').env(
    'WORDWELL_CACHE_DIR',
  );

/** Sizes the process's thread pool as it is parsed. */
export const threadsOption = (): Option =>
  new Option('--threads <count>', 'threads that do the work (default: CPU limit)').argParser((text) => {
    const count = integer(1, 1024)(text);
    setThreadCount(count);
    return count;
  });

export const maxTokensOption = (): Option =>
  new Option('--max-tokens <count>', "where a transformer cuts a text off (default: the model's limit, at most 512)")
    .env('WORDWELL_MAX_TOKENS')
    .argParser(integer());

export const jsonOption = (): Option => new Option('--json', 'print JSON');

export const forceOption = (): Option => new Option('-f, --force', 'replace the output if it exists');

export const storeOutputOption = (): Option =>
  new Option('-o, --output <store>', 'the store to make, as NAME.wordwell').makeOptionMandatory();

export const languageOption = (): Option =>
  new Option('--language <code>', 'such as tr; it decides how case is changed');

export const verbatimOption = (): Option => new Option('--verbatim', 'use words exactly as given, as fastText does');

export const ignoreCaseOption = (): Option =>
  new Option('--ignore-case', 'try lower and title case before composing a word from n-grams');

export const listsOption = (): Option =>
  new Option(
    '--neighbor-lists',
    "list each word's nearest words, for the fastest approximate search (default: for fastText models of 100,000 to 500,000 words)",
  );

export const noListsOption = (): Option => new Option('--no-neighbor-lists', 'import sooner, into a smaller store');
