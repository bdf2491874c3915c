#!/usr/bin/env node
import { Command } from 'commander';
import { errorData } from '../errors.js';
import { VERSION } from '../version.js';
import { addClassifierCommand } from './commands/classifier.js';
import { addClassifyCommand } from './commands/classify.js';
import { addCollectionCommand } from './commands/collection.js';
import { addEmbedCommand } from './commands/embed.js';
import { addEvalCommand } from './commands/eval.js';
import { addExportCommand } from './commands/export.js';
import { addImportCommand } from './commands/import.js';
import { addInfoCommand, addVerifyCommand } from './commands/info.js';
import { addNeighborsCommand } from './commands/neighbors.js';
import { addPullCommand } from './commands/pull.js';
import { addServeCommand } from './commands/serve.js';
import { addShrinkCommand } from './commands/shrink.js';
import { addTrainCommand } from './commands/train.js';
import { addSimilarityCommand, addVectorCommand } from './commands/words.js';
import { exitStatusOfSignal } from './job.js';
import { printable } from './print.js';
import { clarifyUsageErrors } from './usage.js';

// Each command loads its work only when it runs, so that help is quick.
const GROUPS: Record<string, ((program: Command) => void)[]> = {
  'Serve:': [addServeCommand],
  'Ask a model:': [
    addVectorCommand,
    addSimilarityCommand,
    addNeighborsCommand,
    addEmbedCommand,
    addClassifyCommand,
    addCollectionCommand,
  ],
  'Make a model:': [addImportCommand, addPullCommand, addTrainCommand, addShrinkCommand, addClassifierCommand],
  'Inspect a model:': [addInfoCommand, addVerifyCommand, addEvalCommand, addExportCommand],
};

const program = new Command('wordwell')
  .description('Serves fastText, word2vec and GloVe embeddings, at once and in little memory.')
  .version(VERSION)
  .helpCommand(false)
  .addHelpText('after', '\nMODEL is a store, any model file, or "starter". Try: wordwell neighbors starter coffee');

for (const [heading, commands] of Object.entries(GROUPS)) {
  for (const addCommand of commands) addCommand(program.commandsGroup(heading));
}
for (const command of program.commands) clarifyUsageErrors(command);

// As in `wordwell … | head`.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit(0);
});

try {
  await program.parseAsync();
} catch (error) {
  const interrupted = exitStatusOfSignal();
  console.error(interrupted ? 'Stopped.' : `error: ${printable(errorData(error).message)}`);
  process.exit(interrupted ?? 1);
}
