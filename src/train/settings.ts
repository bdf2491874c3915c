import { flagOf, formatCount, WordwellError } from '../errors.js';
import { MAX_DIMENSIONS } from '../formats/model-rows.js';
import { usableCpus } from '../kernels/cpus.js';

export const ALGORITHMS = ['fasttext', 'word2vec', 'glove'] as const;
export type Algorithm = (typeof ALGORITHMS)[number];

export const ARCHITECTURES = ['skipgram', 'cbow'] as const;
export type Architecture = (typeof ARCHITECTURES)[number];

interface Setting {
  readonly help: string;
  readonly range: readonly [least: number, most: number];
  readonly fractional?: boolean;
  /** Each reference tool's own default. An algorithm that has none does not have the setting. */
  readonly defaults: Partial<Record<Algorithm, number>>;
}

const forAll = (value: number): Setting['defaults'] => ({ fasttext: value, word2vec: value, glove: value });

/** Every numeric setting, declared once for the library and the command line. */
const SETTINGS = {
  dim: { help: 'numbers in a vector', range: [1, MAX_DIMENSIONS], defaults: { ...forAll(100), glove: 50 } },
  epochs: { help: 'passes over the corpus', range: [1, 100_000], defaults: { ...forAll(5), glove: 25 } },
  minCount: { help: 'leave out words rarer than this', range: [1, 1e9], defaults: { ...forAll(5), glove: 1 } },
  maxWords: { help: 'keep only this many of the most frequent words', range: [2, 1e8], defaults: forAll(1e8) },
  window: { help: 'how far a context reaches to each side', range: [1, 1000], defaults: { ...forAll(5), glove: 15 } },
  lr: {
    help: 'learning rate at the start; word2vec skip-gram halves the default',
    range: [1e-6, 1000],
    fractional: true,
    defaults: forAll(0.05),
  },
  negatives: { help: 'noise words for each true one', range: [1, 1000], defaults: { fasttext: 5, word2vec: 5 } },
  noisePower: {
    help: 'noise words are drawn by their count to this power',
    range: [-1, 1],
    fractional: true,
    defaults: { fasttext: 0.5, word2vec: 0.75 },
  },
  sample: {
    help: 'thin out words more frequent than this; 0 keeps them all',
    range: [0, 1],
    fractional: true,
    defaults: { fasttext: 1e-4, word2vec: 1e-3 },
  },
  minn: { help: 'characters in the shortest n-gram', range: [1, 32], defaults: { fasttext: 3 } },
  maxn: { help: 'characters in the longest n-gram; 0 for none', range: [0, 32], defaults: { fasttext: 6 } },
  bucket: { help: 'rows that n-grams are hashed into', range: [1, 1e8], defaults: { fasttext: 2_000_000 } },
  xMax: {
    help: 'the count at which a pair has full weight',
    range: [1, 1e9],
    fractional: true,
    defaults: { glove: 100 },
  },
  alpha: {
    help: 'the power by which rarer pairs weigh less',
    range: [0, 2],
    fractional: true,
    defaults: { glove: 0.75 },
  },
  memory: {
    help: 'bytes for counting pairs, beyond which they spill to disk',
    range: [1e5, 4e9],
    defaults: { glove: 5e8 },
  },
  threads: { help: 'threads that train', range: [1, 1024], defaults: forAll(usableCpus()) },
  seed: { help: 'with one thread, the same seed gives the same model', range: [0, 2 ** 32 - 1], defaults: forAll(0) },
} as const satisfies Record<string, Setting>;

export type SettingName = keyof typeof SETTINGS;
/** A setting that the algorithm does not have is 0. */
export type Settings = Readonly<Record<SettingName, number>> & { readonly architecture: Architecture };

const WORD2VEC_SKIPGRAM_LR = 0.025;

/** The settings that an algorithm has. */
export function settingsOf(algorithm: Algorithm): [SettingName, Setting][] {
  const all = Object.entries(SETTINGS) as [SettingName, Setting][];
  return all.filter(([, { defaults }]) => algorithm in defaults);
}

export const defaultArchitecture = (algorithm: Algorithm): Architecture =>
  algorithm === 'word2vec' ? 'cbow' : 'skipgram';

/** Checks what was given and fills in the rest. */
export function resolveSettings(algorithm: Algorithm, given: Partial<Settings>): Settings {
  const architecture = given.architecture ?? defaultArchitecture(algorithm);
  checkChoice('The algorithm', algorithm, ALGORITHMS);
  checkChoice('The architecture', architecture, ARCHITECTURES);
  const names = Object.keys(SETTINGS) as SettingName[];
  const numbers = Object.fromEntries(names.map((name) => [name, resolve(algorithm, name, given[name])]));
  if (algorithm === 'word2vec' && architecture === 'skipgram') numbers.lr = given.lr ?? WORD2VEC_SKIPGRAM_LR;
  if (numbers.maxn === 0) Object.assign(numbers, { minn: 0, bucket: 0 });
  if (numbers.minn > numbers.maxn) throw invalid(`--minn (${numbers.minn}) cannot exceed --maxn (${numbers.maxn}).`);
  return { ...numbers, architecture } as Settings;
}

function resolve(algorithm: Algorithm, name: SettingName, value: number | undefined): number {
  const { range, fractional, defaults }: Setting = SETTINGS[name];
  const fallback = defaults[algorithm];
  if (value === undefined) return fallback ?? 0;
  if (fallback === undefined) throw invalid(`${algorithm} has no setting ${flagOf(name)}. Leave it out.`);
  if (value >= range[0] && value <= range[1] && (fractional || Number.isInteger(value))) return value;
  const kind = fractional ? 'a number' : 'a whole number';
  throw invalid(`${flagOf(name)} must be ${kind} from ${range[0]} to ${formatCount(range[1])}, not ${value}.`);
}

function checkChoice(what: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) throw invalid(`${what} must be one of ${choices.join(', ')}, not ${value}.`);
}

const invalid = (message: string): WordwellError => new WordwellError('invalid_request', message);
