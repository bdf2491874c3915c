import { type Command, InvalidArgumentError, Option } from 'commander';
import type { PullOptions } from '../../catalog/pull.js';
import { modelName } from '../../formats/model-name.js';
import { runJob } from '../job.js';
import { forceOption, integer, jsonOption, languageOption, listsOption, noListsOption } from '../options.js';
import { printInfo } from '../print-info.js';

const NAMES = `
Names:
  cc.LANGUAGE.300        fastText on Common Crawl, 157 languages: cc.tr.300, cc.en.300
  wiki.LANGUAGE          fastText on Wikipedia, 294 languages: wiki.tr, wiki.simple
  crawl-300d-2M, wiki-news-300d-1M
                         fastText's English vectors; each also with -subword
  lid.176                fastText's language identifier
  glove.6B.100d          also 50d, 200d and 300d
  glove.twitter.27B.100d also 25d, 50d and 200d
  glove.2024.wikigiga.100d
                         also 50d, 200d and 300d
  glove.42B.300d, glove.840B.300d, glove.2024.dolma.300d`;

interface Flags extends PullOptions {
  readonly force?: boolean;
  readonly json?: boolean;
}

function sha256(text: string): string {
  if (/^[0-9a-f]{64}$/i.test(text)) return text;
  throw new InvalidArgumentError('Give 64 hexadecimal digits.');
}

export function addPullCommand(program: Command): void {
  program
    .command('pull')
    .description('download a published model, or any URL, and build a store from it')
    .argument('<name|url>', 'if interrupted, run it again and the download carries on')
    .option('-o, --output <store>', 'the store to make (default: ./NAME.wordwell)')
    .option('--sha256 <hash>', 'refuse a download with any other checksum', sha256)
    .addOption(new Option('--mirror <url>', "a folder that holds the publishers' files").env('WORDWELL_MIRROR'))
    .addOption(new Option('--skip-existing', 'succeed at once if the store is there already').conflicts('force'))
    .option('--member <name>', 'which file to read from a zip that holds several models')
    .option('--limit <words>', 'keep only this many of the most frequent words', integer())
    .addOption(listsOption())
    .addOption(noListsOption())
    .addOption(languageOption())
    .addOption(forceOption())
    .addOption(jsonOption())
    .addHelpText('after', NAMES)
    .action(async (nameOrUrl: string, flags: Flags) => {
      const { pullModel } = await import('../../catalog/pull.js');
      const { describeStore } = await import('../../store/describe.js');
      const { folder, manifest } = await runJob((job) =>
        pullModel(nameOrUrl, { ...flags, ...job, overwrite: flags.force }),
      );
      printInfo(modelName(folder), describeStore(manifest), flags.json);
    });
}
