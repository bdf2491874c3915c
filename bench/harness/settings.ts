import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

export const benchPath = (...parts: string[]): string => join(fileURLToPath(new URL('..', import.meta.url)), ...parts);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: 'string', default: 'full' },
    lists: { type: 'boolean' },
    seconds: { type: 'string', default: '5' },
  },
});

export const settings = {
  selections: positionals,
  /** `full` for figures to report, `medium` for a quicker look. */
  model: values.model,
  /** Whether to import it with `--neighbor-lists`. */
  lists: values.lists,
  /** How long each load lasts. */
  seconds: Number(values.seconds),
  dataFolder: resolve(process.env.WORDWELL_BENCH_DATA ?? benchPath('data')),
};

/** What is measured runs on one core and the load comes from another, so that they never compete. */
export const SERVER_CORE = '0';
export const LOAD_CORE = '1';

/** The built command line, as the start of a command. */
export const WORDWELL = [process.execPath, benchPath('../dist/cli/main.js')];
