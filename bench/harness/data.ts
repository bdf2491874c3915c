// Whatever a benchmark needs is made on first use and kept in the data folder.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { once } from './cleanup.js';
import { type CommandOptions, timeCommand } from './commands.js';
import { benchPath, settings, WORDWELL } from './settings.js';

function prepare([file, ...args]: string[]): void {
  execFileSync(file, args, { stdio: ['ignore', process.stderr, process.stderr] });
}

/** A Python that has the packages of requirements.txt. */
export const python = once((): string => {
  if (process.env.WORDWELL_PYTHON) return process.env.WORDWELL_PYTHON;
  const venv = join(settings.dataFolder, 'venv');
  if (!existsSync(venv)) prepare(['python3', '-m', 'venv', venv]);
  prepare([join(venv, 'bin/pip'), 'install', '--quiet', '-r', benchPath('requirements.txt')]);
  return join(venv, 'bin/python');
});

/** The path of a file in the data folder. If it is missing, the command is run to make it. */
export function madeBy(name: string, command: (path: string) => string[]): string {
  const path = join(settings.dataFolder, name);
  if (!existsSync(path)) prepare(command(path));
  return path;
}

/** The path of public data, which is kept beside the repository. */
export const sharedFile = (path: string): string => benchPath('../../shared', path);

/** The rows of a public data set in JSON Lines. */
export function sharedRows<Row>(name: string): Row[] {
  const text = readFileSync(sharedFile(`datasets/${name}.jsonl`), 'utf8');
  return JSON.parse(`[${text.trimEnd().replaceAll('\n', ',')}]`);
}

function turkishFiles(): string[] {
  const folder = sharedFile('datasets/corpus');
  return readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
}

/** The Turkish corpus as it was written, a sentence a line. */
export function turkishCorpus(): string[] {
  return turkishFiles().flatMap((path) => gunzipSync(readFileSync(path)).toString().trimEnd().split('\n'));
}

/** The path of `en.txt`, `medium.bin`, `full.bin` or `tr.bin`; by default, of the model that `--model` names. */
export function dataFile(name: string = `${settings.model}.bin`): string {
  if (name === 'tr.bin')
    return madeBy(name, (path) => [python(), benchPath('peers/make_turkish.py'), path, ...turkishFiles()]);
  return madeBy(name, () => [python(), benchPath('make-models.py'), settings.dataFolder, name]);
}

/** The path of the store imported from `medium.bin` or `full.bin`. */
export function dataStore(model: string = settings.model): string {
  const flags = settings.lists ? ['--neighbor-lists'] : [];
  const command = (path: string): string[] => [...WORDWELL, 'import', dataFile(`${model}.bin`), '-o', path, ...flags];
  return madeBy(`${model}${settings.lists ? '-listed' : ''}.wordwell`, command);
}

/** The path of a model's finished word vectors, for gensim's `KeyedVectors.load`. */
export function keyedVectors(model: string = settings.model): string {
  const script = benchPath('peers/save_keyed_vectors.py');
  return madeBy(`${model}.kv`, (path) => [python(), script, dataFile(`${model}.bin`), path]);
}

/** Runs a script of bench/peers, and returns the JSON that it prints last. */
export async function runPeer<T>(script: string, args: string[], options?: CommandOptions): Promise<T> {
  const { stdout } = await timeCommand([python(), benchPath('peers', script), ...args], options);
  return JSON.parse(stdout.trimEnd().split('\n').at(-1) ?? '');
}
