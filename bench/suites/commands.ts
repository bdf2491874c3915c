// How long the commands that should feel instant take, beside Node doing nothing.
import { dataStore, medianMs, type Result, type Suite, timeCommand, WORDWELL } from '../harness/index.js';

const RUNS = 21;

async function timed(work: string, command: string[], target?: number): Promise<Result> {
  return { work, unit: 'ms', better: 'lower', wordwell: await medianMs(RUNS, () => timeCommand(command)), target };
}

export default {
  node: () => timed('`node -e 0`', [process.execPath, '-e', '0']),
  help: () => timed('`wordwell --help`', [...WORDWELL, '--help'], 150),
  vector: () => timed('`wordwell vector`', [...WORDWELL, 'vector', dataStore(), 'king'], 300),
  neighbors: () => timed('`wordwell neighbors starter`', [...WORDWELL, 'neighbors', 'starter', 'king']),
} satisfies Suite;
