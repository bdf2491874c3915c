import { once as nextEvent } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from './cleanup.js';
import { type CommandOptions, type Running, start } from './commands.js';
import { python } from './data.js';
import { type Call, send } from './load.js';
import { benchPath, SERVER_CORE, WORDWELL } from './settings.js';

const POLL_MS = 10;
const START_LIMIT_MS = 600_000;

export interface Server extends Running {
  readonly url: string;
  /** From the start of the process to its first good reply. */
  readonly startSeconds: number;
  readonly stores?: string[];
}

export interface ServerOptions extends CommandOptions {
  /** The call that succeeds once the server is ready; `/readyz` by default. */
  readonly ready?: Call;
  readonly port?: number;
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await nextEvent(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await nextEvent(probe.close(), 'close');
  return port;
}

/** Starts any server, on `SERVER_CORE` unless told otherwise, and waits until it is ready. */
export async function startServer(command: (port: string) => string[], options: ServerOptions = {}): Promise<Server> {
  const port = options.port ?? (await freePort());
  const url = `http://127.0.0.1:${port}`;
  const started = performance.now();
  const running = start(command(String(port)), { cores: SERVER_CORE, ...options });
  const { child } = running;
  while (child.exitCode === null && child.signalCode === null && performance.now() - started < START_LIMIT_MS) {
    const reply = await send({ url }, options.ready ?? { path: '/readyz' }).catch(() => undefined);
    await reply?.arrayBuffer();
    if (reply) return { ...running, url, startSeconds: (performance.now() - started) / 1000 };
    await sleep(POLL_MS);
  }
  throw new Error(`${command(String(port)).join(' ')} did not become ready:\n${running.log()}`);
}

/** Starts `wordwell serve ARGS`, with an empty cache and data folder of its own. */
export async function startWordwell(args: string[], options: ServerOptions = {}): Promise<Server> {
  const env = { WORDWELL_CACHE_DIR: scratchFolder(), WORDWELL_DATA_DIR: scratchFolder(), ...options.env };
  const server = await startServer((port) => [...WORDWELL, 'serve', ...args, '--port', port], { ...options, env });
  return { ...server, stores: args.filter((arg) => arg.endsWith('.wordwell')) };
}

/** Serves the FastAPI `app` of bench/peers/MODULE.py the fastest way uvicorn can. Pass its settings in `env`. */
export function startPeer(module: string, options: ServerOptions = {}): Promise<Server> {
  const flags =
    '--loop uvloop --http httptools --no-access-log --no-proxy-headers --no-server-header --timeout-keep-alive 600'.split(
      ' ',
    );
  const uvicorn = [python(), '-m', 'uvicorn', `${module}:app`, '--app-dir', benchPath('peers'), ...flags];
  return startServer((port) => [...uvicorn, '--port', port], { ready: { path: '/openapi.json' }, ...options });
}
