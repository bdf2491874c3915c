import { type Command, Option } from 'commander';
import type { CalibrateOptions, TrainClassifierOptions } from '../../catalog/classifiers.js';
import { CLASS_WEIGHTINGS } from '../../classify/class-weights.js';
import type { DataOptions } from '../../classify/examples.js';
import { runJob } from '../job.js';
import { cacheDirOption, forceOption, integer, jsonOption, maxTokensOption, storeOutputOption } from '../options.js';
import { printJson } from '../print.js';
import { printCalibration, printNotes, printScores, printTraining } from '../print-scores.js';
import { type ModelFlags, withModel } from '../with-model.js';
import { baseOption, classifierArgument } from './classify.js';

const FIELDS = ['text', 'label', 'group', 'lang'] as const;

interface Flags extends ModelFlags, Partial<Record<`${(typeof FIELDS)[number]}Column`, string>> {
  readonly output: string;
  readonly force?: boolean;
}

/** Adds what all three commands take. */
function readingData(command: Command): Command {
  command.argument('<data...>', 'CSV, TSV or JSON Lines with text and label, or __label__ lines; several are merged');
  for (const field of FIELDS) command.option(`--${field}-column <name>`, `the column or key to read as ${field}`);
  return command.addOption(maxTokensOption()).addOption(jsonOption()).addOption(cacheDirOption());
}

function optionsOf<Given extends Flags>(flags: Given): Given & DataOptions & { overwrite?: boolean } {
  const columns = Object.fromEntries(FIELDS.map((field) => [field, flags[`${field}Column`]]));
  return { ...flags, columns, overwrite: flags.force, cacheDir: flags.cacheDir || undefined };
}

export function addClassifierCommand(program: Command): void {
  const group = program.command('classifier').description('train, score or calibrate a text classifier');

  const train = group
    .command('train')
    .description('train a classifier, and score it on a tenth of the data that it never saw')
    .addOption(storeOutputOption())
    .option('--model <model>', 'word vectors or an encoder; without one, only words and bigrams are learnt from')
    .addOption(
      new Option('--class-weights <kind>', 'how much more rare classes count')
        .choices(CLASS_WEIGHTINGS)
        .default('sqrt'),
    )
    .option('--epochs <count>', 'passes over the data, of which the best is kept (default: 12)', integer(1, 1000))
    .addOption(forceOption());
  readingData(train).action(async (data: string[], flags: Flags & TrainClassifierOptions) => {
    const { trainClassifier } = await import('../../catalog/classifiers.js');
    const report = await runJob((job) => trainClassifier(data, flags.output, { ...optionsOf(flags), ...job }));
    if (flags.json) printJson({ output: flags.output, ...report });
    else printTraining(report, flags);
  });

  const score = group
    .command('eval')
    .description('score any classifier on every row of labelled files')
    .addArgument(classifierArgument())
    .addOption(baseOption());
  readingData(score).action(async (path: string, data: string[], flags: Flags) => {
    const { evaluateClassifier } = await import('../../classify/evaluate.js');
    const evaluation = await withModel('classifier', path, flags, (classifier) =>
      runJob((job) => evaluateClassifier(classifier, data, { ...optionsOf(flags), ...job })),
    );
    if (flags.json) return printJson(evaluation);
    printScores('Macro-F1', evaluation);
    printNotes(evaluation.notes);
  });

  const calibrate = group
    .command('calibrate')
    .description('find the confidence below which a neutral label is the better answer')
    .addArgument(classifierArgument())
    .requiredOption('--neutral <label>', 'the label to answer with when unsure')
    .addOption(storeOutputOption())
    .addOption(baseOption())
    .addOption(forceOption());
  readingData(calibrate).action(async (path: string, data: string[], flags: Flags & CalibrateOptions) => {
    const { calibrateClassifier } = await import('../../catalog/classifiers.js');
    const report = await runJob((job) =>
      calibrateClassifier(path, data, flags.output, { ...optionsOf(flags), ...job }),
    );
    if (flags.json) printJson({ output: flags.output, ...report });
    else printCalibration(report, flags.output);
  });
}
