import type { Command } from 'commander';
import { formatBytes, formatCount, WordwellError } from '../../errors.js';
import { modelName } from '../../formats/model-name.js';
import type { Model } from '../../model/model.js';
import type { PlanOptions } from '../../shrink/planner.js';
import { SHRINK_DEFAULTS } from '../../shrink/settings.js';
import { runJob } from '../job.js';
import {
  cacheDirOption,
  decimal,
  forceOption,
  integer,
  jsonOption,
  modelArgument,
  size,
  storeOutputOption,
} from '../options.js';
import { printJson, printTable } from '../print.js';
import { rowCounts } from '../print-fidelity.js';
import { printInfo } from '../print-info.js';
import { type ModelFlags, withModel } from '../with-model.js';

interface Flags extends ModelFlags, PlanOptions {
  readonly output?: string;
  readonly dryRun?: boolean;
  readonly force?: boolean;
}

export function addShrinkCommand(program: Command): void {
  const { minCount, generalWords, minOverlap } = SHRINK_DEFAULTS;
  const another = (file: string, files: string[] = []): string[] => [...files, file];
  program
    .command('shrink')
    .description('make a smaller model for a corpus or a size, and report what it loses')
    .addArgument(modelArgument())
    .addOption(storeOutputOption().makeOptionMandatory(false))
    .option('--corpus <file>', 'your texts: text, CSV or JSON Lines, perhaps gzipped, or -; may be repeated', another)
    .option('--max-size <size>', 'the most that it may take on disk, such as 90MB', size)
    .option('--column <name>', 'the column or key that holds the text')
    .option('--min-count <n>', 'how often a word must occur in the corpus', integer(), minCount)
    .option('--general-words <n>', 'how many frequent words to keep besides', integer(0), generalWords)
    .option('--min-overlap <share>', 'how much of the corpus the model must know', decimal(0, 1), minOverlap)
    .option('--index', 'store the neighbour index, even if it takes much of the size')
    .option('--no-index', 'leave the index to be built on first use')
    .option('--dry-run', 'show sizes, and write nothing')
    .addOption(forceOption())
    .addOption(jsonOption())
    .addOption(cacheDirOption())
    .action(async (path: string, flags: Flags) => {
      if (flags.dryRun) return withModel('words', path, flags, (model) => estimate(model, flags));
      const { output } = flags;
      if (!output) throw new WordwellError('invalid_request', 'Name the store to make with -o NAME.wordwell.');
      const { checkTarget } = await import('../../store/atomic-folder.js');
      const { describeStore } = await import('../../store/describe.js');
      const { shrinkModel } = await import('../../shrink/shrink.js');
      const options = { ...flags, overwrite: flags.force };
      checkTarget(output, options);
      const manifest = await withModel('words', path, flags, (model) =>
        runJob((job) => shrinkModel(model, output, { ...options, ...job })),
      );
      printInfo(modelName(output), describeStore(manifest), flags.json);
    });
}

async function estimate(model: Model, flags: Flags): Promise<void> {
  const { estimateShrink } = await import('../../shrink/shrink.js');
  const planned = await runJob((job) => estimateShrink(model, { ...flags, ...job }));
  if (flags.json) return printJson(planned);
  const { bytes, parentBytes, words, ngrams, rows, index } = planned;
  printTable([
    ['size', `about ${formatBytes(bytes)}, from ${formatBytes(parentBytes)}`],
    ['words', formatCount(words)],
    ['n-grams', formatCount(ngrams)],
    ['rows', rowCounts(rows)],
    ['index', index ? 'stored' : 'built on first use'],
  ]);
}
