import { type ChildProcess, spawn } from 'node:child_process';
import { once as nextEvent } from 'node:events';
import { defer } from './cleanup.js';
import { privateBytes } from './memory.js';

const SAMPLE_MS = 200;
const KEPT_LOG_CHARACTERS = 4000;

export interface CommandOptions {
  /** The cores it may use, as `taskset` takes them: `0` or `0,1`. All of them by default. */
  readonly cores?: string;
  readonly env?: Record<string, string>;
}

export interface Running {
  readonly child: ChildProcess;
  readonly pid: number;
  /** Resolves to the exit code, or null after a signal. */
  readonly exited: Promise<number | null>;
  /** The end of what it has written to standard error. */
  log(): string;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export interface Timing {
  readonly seconds: number;
  readonly peakPrivateBytes: number;
  readonly stdout: string;
}

/** Starts a command that is stopped when the suite ends, if not before. */
export function start(command: string[], { cores, env }: CommandOptions = {}): Running {
  const [file, ...args] = cores ? ['taskset', '-c', cores, ...command] : command;
  // A forced OpenBLAS kernel would slow the NumPy peers.
  const { OPENBLAS_CORETYPE: _kernel, OPENBLAS_L2_SIZE: _cache, ...inherited } = process.env;
  const child = spawn(file, args, { env: { ...inherited, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  let log = '';
  child.stdout.resume();
  child.stderr.on('data', (chunk) => {
    log = (log + chunk).slice(-KEPT_LOG_CHARACTERS);
  });
  const exited = nextEvent(child, 'close').then(([code]) => code);
  const stop = async (signal: NodeJS.Signals = 'SIGTERM'): Promise<void> => {
    child.kill(signal);
    await exited.catch(() => {});
  };
  defer(stop);
  return { child, pid: child.pid ?? 0, exited, log: () => log, stop };
}

/** Runs a command to its end, and throws if it fails. */
export async function timeCommand(command: string[], options?: CommandOptions): Promise<Timing> {
  const started = performance.now();
  const { child, pid, exited, log } = start(command, options);
  const chunks: Buffer[] = [];
  child.stdout?.on('data', (chunk) => chunks.push(chunk));
  let peakPrivateBytes = 0;
  const sampler = setInterval(() => {
    peakPrivateBytes = Math.max(peakPrivateBytes, privateBytes(pid));
  }, SAMPLE_MS);
  const code = await exited.finally(() => clearInterval(sampler));
  if (code !== 0) throw new Error(`${command.join(' ')} ended with code ${code}:\n${log()}`);
  return { seconds: (performance.now() - started) / 1000, peakPrivateBytes, stdout: Buffer.concat(chunks).toString() };
}

/** Peers hold their models in memory, and a virtual machine may drop idle pages of files within seconds. */
export async function readIntoCache(...paths: string[]): Promise<void> {
  for (const path of paths) await timeCommand(['sh', '-c', 'find "$0" -type f -exec cat {} + >/dev/null', path]);
}

/** The median time of a job in milliseconds. The job is told which run it is, to vary its input. */
export async function medianMs(runs: number, job: (run: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    await job(run);
    times.push(performance.now() - started);
  }
  return percentile(times, 50);
}

export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1];
}
