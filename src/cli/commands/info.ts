import type { Command } from 'commander';
import { formatBytes } from '../../errors.js';
import { runJob } from '../job.js';
import { cacheDirOption, jsonOption, modelArgument } from '../options.js';
import { printable, printJson } from '../print.js';
import { printInfo } from '../print-info.js';
import { type ModelFlags, withServed } from '../with-model.js';

const modelCommand = (program: Command, name: string): Command =>
  program.command(name).addArgument(modelArgument()).addOption(jsonOption()).addOption(cacheDirOption());

export function addInfoCommand(program: Command): void {
  modelCommand(program, 'info')
    .description("show a model's size, language, settings and fingerprint")
    .action((path: string, flags: ModelFlags) =>
      withServed(path, flags, ({ name, info }) => printInfo(name, info, flags.json)),
    );
}

export function addVerifyCommand(program: Command): void {
  modelCommand(program, 'verify')
    .description('check every byte of a store against its checksums')
    .action((path: string, flags: ModelFlags) =>
      withServed(path, flags, async (served) => {
        const { name, fingerprint, info } = served;
        await runJob((job) => served.verify(job));
        if (flags.json) printJson({ name, fingerprint, ok: true, bytes: info.bytes });
        else console.log(`${printable(name)}@${fingerprint} is sound: ${formatBytes(info.bytes)} checked.`);
      }),
    );
}
