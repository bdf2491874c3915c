import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { projectPath } from './files.js';

export const CLI = projectPath('dist/cli/main.js');

/** Runs the built command. `options` are those of `execFile`, and `input`. */
export function wordwell(args, options = {}) {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [CLI, ...args], { maxBuffer: 1 << 28, ...options }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr, json: () => JSON.parse(stdout) }),
    );
    child.stdin.on('error', () => {}).end(options.input);
  });
}

/** Starts `wordwell serve` on a free port and waits until it is ready. Call `stop` when done. */
export async function startServer(args, options = {}) {
  const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', ...args], options);
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  const [first] = await Promise.race([once(child.stdout, 'data'), exited]);
  const url = /http:\S+/.exec(first)?.[0];
  if (!url) throw new Error(`The server did not start: ${log}`);
  const stop = async (signal = 'SIGTERM') => {
    child.kill(signal);
    return (await exited)[0];
  };
  return { url, banner: String(first), child, log: () => log, stop };
}
