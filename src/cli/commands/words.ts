import { type Command, Option } from 'commander';
import { COMPARISONS } from '../../model/embedder.js';
import type { MatchOptions } from '../../model/match.js';
import type { CompareOptions } from '../../model/text-similarity.js';
import { hintAtCase } from '../case-hint.js';
import { cacheDirOption, ignoreCaseOption, jsonOption, modelArgument, verbatimOption } from '../options.js';
import { printable, printJson } from '../print.js';
import { type ModelFlags, withModel, withServed } from '../with-model.js';
import { poolingOption } from './embed.js';

type Flags = ModelFlags & MatchOptions;

function wordCommand(program: Command, name: string, description: string): Command {
  const command = program.command(name).description(description).addArgument(modelArgument());
  for (const option of [verbatimOption, ignoreCaseOption, jsonOption, cacheDirOption]) command.addOption(option());
  return command;
}

export function addVectorCommand(program: Command): void {
  wordCommand(program, 'vector', 'print the vectors of words, known or not')
    .argument('<words...>')
    .action(async (path: string, words: string[], flags: Flags) => {
      const { floatsText } = await import('../../kernels/float-printer.js');
      await withModel('words', path, flags, (model) => {
        hintAtCase(model, words, flags);
        if (!flags.json) {
          const found = words.map((word) => model.vector(word, flags));
          for (const { word, vector } of found) console.log(`${printable(word)} ${floatsText(vector, ' ')}`);
          return;
        }
        const results = model
          .vectors(words, flags)
          .map(({ vector, ...rest }) => ({ ...rest, vector: vector && JSON.parse(`[${floatsText(vector, ',')}]`) }));
        printJson({ model: model.name, dimensions: model.dimensions, results });
      });
    });
}

export function addSimilarityCommand(program: Command): void {
  wordCommand(program, 'similarity', 'print the cosine similarity of two words or texts')
    .argument('<a>')
    .argument('<b>')
    .addOption(new Option('--as <kind>', 'by default, texts if a side has several words').choices(COMPARISONS))
    .addOption(poolingOption())
    .action(async (path: string, a: string, b: string, flags: Flags & CompareOptions) => {
      const { comparisonOf, similarity } = await import('../../model/text-similarity.js');
      const { requireAbility } = await import('../../catalog/open-model.js');
      await withServed(path, flags, async (served) => {
        const model = { ...served, embedder: requireAbility(served, 'embedder') };
        const result = await similarity(model, [a, b], flags);
        if (model.words && comparisonOf(model, [a, b], flags) === 'words') hintAtCase(model.words, [a, b], flags);
        if (flags.json) printJson({ model: model.name, similarity: result });
        else console.log(result.toFixed(6));
      });
    });
}
