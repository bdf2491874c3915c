import { type Command, Option } from 'commander';
import { flagOf } from '../../errors.js';
import { modelName } from '../../formats/model-name.js';
import {
  ALGORITHMS,
  type Algorithm,
  ARCHITECTURES,
  defaultArchitecture,
  type SettingName,
  settingsOf,
} from '../../train/settings.js';
import type { TrainOptions } from '../../train/train.js';
import { runJob } from '../job.js';
import { decimal, forceOption, integer, jsonOption, languageOption, size, storeOutputOption } from '../options.js';
import { printInfo } from '../print-info.js';

const DESCRIPTIONS: Readonly<Record<Algorithm, string>> = {
  fasttext: 'words and their character n-grams, so that unknown words get a vector too',
  word2vec: 'whole words only: the quickest to train, and a small model',
  glove: 'whole words only, fitted to how often each two occur together',
};

type Flags = TrainOptions & { readonly output: string; readonly force?: boolean; readonly json?: boolean };

export function addTrainCommand(program: Command): void {
  const train = program.command('train').description('train fastText, word2vec or GloVe on your own text');
  for (const algorithm of ALGORITHMS) {
    const command = train
      .command(algorithm)
      .description(DESCRIPTIONS[algorithm])
      .argument('<corpus...>', 'text, CSV or JSON Lines, perhaps gzipped; - reads standard input')
      .addOption(storeOutputOption())
      .addOption(languageOption())
      .option('--keep-case', 'do not lower-case the text')
      .option('--pretokenized', 'split at white space only, and change nothing')
      .option('--column <name>', 'the column or key that holds the text');
    for (const option of settingOptions(algorithm)) command.addOption(option);
    command
      .addOption(forceOption())
      .addOption(jsonOption())
      .action((corpus: string[], flags: Flags) => run(algorithm, corpus, flags));
  }
}

/** Defaults are only shown here. The trainer fills them in, because one depends on another. */
function settingOptions(algorithm: Algorithm): Option[] {
  const options = settingsOf(algorithm).map(([name, { help, range, fractional, defaults }]) => {
    const parsers: Partial<Record<SettingName, typeof size>> = { memory: size };
    const option = new Option(`${flagOf(name)} <n>`, `${help} (default: ${defaults[algorithm]})`);
    return option.argParser(parsers[name] ?? (fractional ? decimal : integer)(...range));
  });
  if (algorithm === 'glove') return options;
  const help = `predict the context from the word, or the word from it (default: ${defaultArchitecture(algorithm)})`;
  return [new Option('--architecture <name>', help).choices(ARCHITECTURES), ...options];
}

async function run(algorithm: Algorithm, corpus: string[], flags: Flags): Promise<void> {
  const { trainStore } = await import('../../train/train.js');
  const { describeStore } = await import('../../store/describe.js');
  const manifest = await runJob((job) =>
    trainStore(algorithm, corpus, flags.output, { ...flags, ...job, overwrite: flags.force }),
  );
  printInfo(modelName(flags.output), describeStore(manifest), flags.json);
}
