import { createRequire } from 'node:module';
import { constants } from 'node:os';
import type { GenericFormatter, SingleBar } from 'cli-progress';
import type { JobOptions, Progress } from '../progress.js';

const LOG_EVERY_MS = 5000;

let received: 'SIGINT' | 'SIGTERM' | undefined;

/** The shell's status for the signal that stopped the command, if one did. */
export function exitStatusOfSignal(): number | undefined {
  return received && 128 + constants.signals[received];
}

/** Runs work that Ctrl-C or SIGTERM asks to stop, so that it can clean up. A second signal ends the process. */
export async function untilSignal<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const abort = new AbortController();
  const stop = (signal: 'SIGINT' | 'SIGTERM'): void => {
    if (received) process.exit(exitStatusOfSignal());
    received = signal;
    abort.abort();
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  try {
    return await work(abort.signal);
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}

/** Runs a long job with its progress on standard error: a bar in a terminal, else a line every few seconds. */
export async function runJob<Result>(work: (job: Required<JobOptions>) => Promise<Result>): Promise<Result> {
  let quietUntil = performance.now() + (process.stderr.isTTY ? 200 : LOG_EVERY_MS);
  let bar: SingleBar | undefined;
  let shownStage: string | undefined;
  function onProgress({ stage, done, total, note = '' }: Progress): void {
    if (performance.now() < quietUntil) return;
    // Each new stage writes a line, and in a log the quick ones are noise.
    if (stage !== shownStage && !process.stderr.isTTY) quietUntil = performance.now() + LOG_EVERY_MS;
    bar ??= createBar();
    bar.setTotal(total);
    if (stage === shownStage) bar.update(done, { note });
    else bar.start(total, done, { stage, note });
    shownStage = stage;
  }
  try {
    return await untilSignal((signal) => work({ signal, onProgress }));
  } finally {
    bar?.stop();
  }
}

function createBar(): SingleBar {
  const { SingleBar, Presets, Format }: typeof import('cli-progress') = createRequire(import.meta.url)('cli-progress');
  const format: GenericFormatter = (options, { progress, eta }, { stage, note }) => {
    const bar = process.stderr.isTTY ? ` ${Format.BarFormat(progress, options)}` : '';
    const left = eta > 0 ? `, ${Format.TimeFormat(eta, options, 1)} left` : '';
    return `${stage}${bar} ${Math.floor(100 * progress)}%${left}  ${note}`.trimEnd();
  };
  const logging = { noTTYOutput: true, notTTYSchedule: LOG_EVERY_MS, clearOnComplete: process.stderr.isTTY };
  return new SingleBar({ format, barsize: 24, etaBuffer: 100, ...logging }, Presets.shades_classic);
}
