import { type Command, Option } from 'commander';
import { formatCount } from '../../errors.js';
import { POOLINGS, type Pooling } from '../../model/embedder.js';
import { runJob } from '../job.js';
import { cacheDirOption, forceOption, modelArgument } from '../options.js';
import { printJson } from '../print.js';
import { type ModelFlags, withModel } from '../with-model.js';

interface Flags extends ModelFlags {
  readonly output?: string;
  readonly column?: string;
  readonly pooling?: Pooling;
  readonly force?: boolean;
}

export const poolingOption = (): Option =>
  new Option('--pooling <name>', "fasttext gives fastText's own sentence vector").choices(POOLINGS);

export function addEmbedCommand(program: Command): void {
  program
    .command('embed')
    .description('turn each text of a file into a vector')
    .addArgument(modelArgument())
    .argument('<file>', 'text, CSV, TSV or JSON Lines, perhaps in .gz; - is standard input')
    .option('-o, --output <file>', 'NAME.npy or NAME.jsonl (default: JSON Lines on standard output)')
    .option('--column <name>', 'the column or key that holds the text (default: text)')
    .addOption(poolingOption())
    .addOption(forceOption())
    .option('--json', 'with --output, print the summary as JSON')
    .addOption(cacheDirOption())
    .action(async (path: string, file: string, flags: Flags) => {
      const { embedFile } = await import('../../model/text-file.js');
      const summary = await withModel('embedder', path, flags, (embedder) =>
        runJob((job) =>
          embedFile(embedder, file, flags.output ?? process.stdout, { ...flags, ...job, overwrite: flags.force }),
        ),
      );
      const { texts, dimensions, empty, firstEmptyLine } = summary;
      if (flags.output && flags.json) return printJson(summary);
      if (flags.output) console.error(`Wrote ${formatCount(texts)} × ${dimensions} values to ${flags.output}.`);
      if (empty > 0) {
        console.error(
          `Texts with nothing usable, which got zeros: ${formatCount(empty)}, first on line ${firstEmptyLine}.`,
        );
      }
    });
}
