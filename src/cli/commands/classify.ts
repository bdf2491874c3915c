import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Argument, type Command, Option } from 'commander';
import type { Classification, Classifier } from '../../classify/classifier.js';
import type { ClassifiedRecord, ClassifyFileOptions } from '../../classify/classify-file.js';
import { WordwellError } from '../../errors.js';
import { runJob } from '../job.js';
import { cacheDirOption, decimal, integer, maxTokensOption } from '../options.js';
import { printable, printJson } from '../print.js';
import { type ModelFlags, withServed } from '../with-model.js';

interface Flags extends ModelFlags, ClassifyFileOptions {
  readonly file?: string;
}

export const classifierArgument = (): Argument =>
  new Argument('<classifier>', 'a supervised fastText model, a classifier trained here, or a fine-tuned transformer');

export const baseOption = (): Option =>
  new Option('--model <model>', 'the model that the classifier was trained on, if that has moved');

const labelCount = (text: string): number => (text === '-1' ? -1 : integer()(text));

export function addClassifyCommand(program: Command): void {
  program
    .command('classify')
    .description('label texts with a classifier')
    .addArgument(classifierArgument())
    .argument('[texts...]', 'with none, and no --file, standard input is read')
    .option('--file <file>', 'text, CSV, TSV or JSON Lines; each answer starts with its line number')
    .option('--column <name>', 'the column or key that holds the text (default: text)')
    .addOption(new Option('-k <count>', 'the most labels for a text; -1 gives all').default(1).argParser(labelCount))
    .option('--threshold <probability>', 'leave out labels less probable than this', decimal(0, 1))
    .option('--json', 'print JSON; for a file, JSON Lines')
    .addOption(baseOption())
    .addOption(maxTokensOption())
    .addOption(cacheDirOption())
    .action(async (path: string, texts: string[], flags: Flags) => {
      checkInput(texts, flags);
      const { requireAbility } = await import('../../catalog/open-model.js');
      await withServed(path, flags, async (served) => {
        const classifier = requireAbility(served, 'classifier');
        if (texts.length === 0) return printFile(classifier, flags.file ?? '-', flags);
        const results = await classifier.classify(texts, flags);
        if (flags.json) printJson({ model: served.name, results });
        else console.log(results.map(answerOf).join('\n'));
      });
    });
}

function checkInput(texts: readonly string[], { file }: Flags): void {
  if (texts.length > 0 && file) throw new WordwellError('invalid_request', 'Give texts or --file, not both.');
  const named = texts.find((text) => text === '-' || (/\.\w+$/.test(text) && existsSync(text)));
  if (named) throw new WordwellError('invalid_request', `To classify the texts in a file, say --file ${named}`);
}

async function printFile(classifier: Classifier, path: string, flags: Flags): Promise<void> {
  const { classifyFile } = await import('../../classify/classify-file.js');
  const lineOf = (record: ClassifiedRecord): string =>
    flags.json ? JSON.stringify(record) : `${record.line}\t${answerOf(record)}`;
  await runJob(async (job) => {
    for await (const batch of classifyFile(classifier, path, { ...flags, ...job })) {
      if (!process.stdout.write(`${batch.map(lineOf).join('\n')}\n`)) await once(process.stdout, 'drain');
    }
  });
}

function answerOf({ labels, uncertain }: Classification): string {
  const cells = labels.map(({ label, probability }) => `${printable(label)}\t${probability.toFixed(4)}`);
  return cells.join('\t') + (uncertain ? '\tuncertain' : '');
}
