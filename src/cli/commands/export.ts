import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import { formatBytes, formatCount, WordwellError } from '../../errors.js';
import { EXPORT_FORMATS, type ExportFormat, formatOfName } from '../../formats/export/export-formats.js';
import { runJob } from '../job.js';
import { cacheDirOption, forceOption, jsonOption, modelArgument } from '../options.js';
import { printable, printJson } from '../print.js';
import { type ModelFlags, withModel } from '../with-model.js';

interface Flags extends ModelFlags {
  readonly output: string;
  readonly format?: ExportFormat;
  readonly force?: boolean;
}

export function addExportCommand(program: Command): void {
  const formats = 'by default, as the ending says: .bin or .ftz, .vec, .w2v, .txt';
  program
    .command('export')
    .description('write a model as a fastText, word2vec or GloVe file')
    .addArgument(modelArgument())
    .requiredOption('-o, --output <file>', 'the file to write; add .gz to compress it')
    .addOption(new Option('--format <format>', formats).choices(EXPORT_FORMATS))
    .addOption(forceOption())
    .addOption(jsonOption())
    .addOption(cacheDirOption())
    .action(async (path: string, flags: Flags) => {
      const { checkOutput } = await import('../../formats/output-file.js');
      const { exportModel } = await import('../../formats/export/export-model.js');
      const options = { format: flags.format ?? formatOfName(flags.output), overwrite: flags.force };
      refuseSource(path, flags.output);
      checkOutput(flags.output, options);
      const report = await withModel('words', path, flags, ({ store }) =>
        runJob((job) => exportModel(store.rows(), flags.output, { ...options, ...job })),
      );
      if (flags.json) return printJson(report);
      const { file, format, words, bytes, losses } = report;
      console.log(printable(`Wrote ${formatCount(words)} words to ${file} (${format}, ${formatBytes(bytes)}).`));
      for (const loss of losses) console.log(printable(loss));
    });
}

/** Not even --force changes the model that is being read. */
function refuseSource(source: string, output: string): void {
  if (!existsSync(source) || !existsSync(output)) return;
  const target = realpathSync(output);
  if (![target, dirname(target)].includes(realpathSync(source))) return;
  throw new WordwellError('already_exists', `${output} is the model itself, or part of it. Choose another name.`);
}
