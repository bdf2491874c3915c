import { type Command, Option } from 'commander';
import { formatCount } from '../../errors.js';
import type { EvaluateOptions, Evaluation } from '../../evaluate/evaluate.js';
import type { Interval } from '../../evaluate/statistics.js';
import { POOLINGS } from '../../model/embedder.js';
import type { Model } from '../../model/model.js';
import { runJob } from '../job.js';
import { cacheDirOption, integer, jsonOption, threadsOption } from '../options.js';
import { printJson, printTable } from '../print.js';
import { type ModelFlags, withModel } from '../with-model.js';

interface Flags extends ModelFlags, EvaluateOptions {
  readonly on: string;
}

export function addEvalCommand(program: Command): void {
  program
    .command('eval')
    .description('score models side by side on word pairs, analogies or sentence pairs')
    .argument('<models...>', 'stores, model files, or "starter"')
    .requiredOption('--on <file>', 'the test set; its kind is told from the content')
    .option('--score-column <name>', 'the column of human scores in a table with several (default: score)')
    .option(
      '--restrict <words>',
      'how many of the most frequent words can answer an analogy (default: 300000)',
      integer(),
    )
    .option('--no-subwords', 'leave unknown words uncovered instead of composing them from n-grams')
    .option('--case-sensitive', 'match words exactly as written')
    .option('--gensim', "follow gensim's rules, to compare with scores that it gave")
    .addOption(new Option('--pooling <name>', 'how sentence vectors are made').choices(POOLINGS))
    .addOption(threadsOption())
    .addOption(jsonOption())
    .addOption(cacheDirOption())
    .action(async (paths: string[], flags: Flags) => {
      const { evaluate } = await import('../../evaluate/evaluate.js');
      const evaluation = await withModels(paths, flags, (models) =>
        runJob((job) => evaluate(models, flags.on, { ...flags, ...job })),
      );
      // Two versions of a model often have one name.
      const names = evaluation.results.map(({ model }) => model);
      if (new Set(names).size < names.length) {
        for (const [index, result] of evaluation.results.entries()) Object.assign(result, { model: paths[index] });
      }
      if (flags.json) printJson(evaluation);
      else printEvaluation(evaluation);
    });
}

function withModels<Result>(paths: string[], flags: Flags, use: (models: Model[]) => Promise<Result>): Promise<Result> {
  if (paths.length === 0) return use([]);
  return withModel('words', paths[0], flags, (first) =>
    withModels(paths.slice(1), flags, (rest) => use([first, ...rest])),
  );
}

const percent = (share: number | null): string => (share === null ? '-' : `${(100 * share).toFixed(1)}%`);
const correlation = (value: number | null): string => value?.toFixed(3) ?? '-';
const range = (interval: Interval | null, show: typeof percent): string => interval?.map(show).join(' to ') ?? '-';

function printEvaluation({ task, items, scored, results }: Evaluation): void {
  const which = results.length > 1 ? 'that every model covers' : 'that the model covers';
  console.log(`Scored on the ${formatCount(scored)} of ${formatCount(items)} ${task.replace('-', ' ')} ${which}.\n`);
  if (task !== 'analogies') {
    printTable([
      ['model', 'Spearman', '95% interval', 'Pearson', 'coverage'],
      ...results.map(({ model, spearman, interval, pearson, coverage }) => [
        model,
        correlation(spearman),
        range(interval, correlation),
        correlation(pearson),
        percent(coverage),
      ]),
    ]);
    return;
  }
  printTable([
    ['section', 'scored', ...results.map(({ model }) => model)],
    ...results[0].sections.map((section, index) => [
      section.name,
      `${formatCount(section.scored)} of ${formatCount(section.items)}`,
      ...results.map(({ sections }) => percent(sections[index].accuracy)),
    ]),
    [],
    ['accuracy', '', ...results.map(({ accuracy }) => percent(accuracy))],
    ['95% interval', '', ...results.map(({ interval }) => range(interval, percent))],
    ['coverage', '', ...results.map(({ coverage }) => percent(coverage))],
  ]);
}
