import type { Command } from 'commander';
import type { ImportOptions } from '../../catalog/import-model.js';
import { modelName } from '../../formats/model-name.js';
import { runJob } from '../job.js';
import {
  forceOption,
  integer,
  jsonOption,
  languageOption,
  listsOption,
  noListsOption,
  storeOutputOption,
} from '../options.js';
import { printInfo } from '../print-info.js';

interface Flags extends ImportOptions {
  readonly output: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('build a store from a fastText, word2vec or GloVe file')
    .argument('<file>', '.bin, .ftz, .vec or text, perhaps in .gz or .zip; the format is told from the content')
    .addOption(storeOutputOption())
    .addOption(languageOption())
    .option('--limit <words>', 'keep only this many of the most frequent words', integer())
    .option('--member <name>', 'which file to read from a zip that holds several models')
    .option('--learn-subwords', 'fit n-gram rows to a model that has none, so that unknown words get a vector too')
    .addOption(listsOption())
    .addOption(noListsOption())
    .addOption(forceOption())
    .addOption(jsonOption())
    .action(async (file: string, flags: Flags) => {
      const { importModel } = await import('../../catalog/import-model.js');
      const { describeStore } = await import('../../store/describe.js');
      const manifest = await runJob((job) =>
        importModel(file, flags.output, { ...flags, ...job, overwrite: flags.force }),
      );
      printInfo(modelName(flags.output), describeStore(manifest), flags.json);
    });
}
