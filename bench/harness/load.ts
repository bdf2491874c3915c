import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './cleanup.js';
import { percentile, readIntoCache, timeCommand } from './commands.js';
import { benchPath, LOAD_CORE, settings } from './settings.js';

const WARM_UP_SECONDS = 1;

/** A GET, or a POST of JSON when it has a body. */
export interface Call {
  readonly path: string;
  readonly body?: unknown;
  readonly headers?: Record<string, string>;
}

export interface LoadOptions {
  /** Throws if the reply to `calls[index]` is wrong. */
  check(reply: Response, index: number): unknown;
  /** How many of the calls, evenly spread, are checked before the load starts. */
  readonly checks?: number;
  readonly connections?: number;
  readonly seconds?: number;
  /** Skips the warming up, which would bring the first calls' pages into memory. */
  readonly cold?: boolean;
}

export interface Load {
  readonly requests: number;
  readonly perSecond: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
}

interface Target {
  readonly url: string;
  readonly stores?: string[];
}

function requestOf({ body, headers }: Call): { method: string; headers: Record<string, string>; body?: string } {
  if (body === undefined) return { method: 'GET', headers: { ...headers } };
  return { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
}

/** Makes one call, and throws unless it succeeds. */
export async function send({ url }: Target, call: Call): Promise<Response> {
  const reply = await fetch(url + call.path, requestOf(call));
  if (!reply.ok) throw new Error(`${call.path} answered ${reply.status}: ${await reply.text()}`);
  return reply;
}

function scriptEntry(call: Call): string {
  const { method, headers, body = '' } = requestOf(call);
  const all = { host: '127.0.0.1', ...headers, ...(body && { 'content-length': Buffer.byteLength(body) }) };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  const request = `${method} ${call.path} HTTP/1.1\r\n${lines.join('')}\r\n${body}`;
  return `${Buffer.byteLength(request)}\n${request}`;
}

/** Checks a sample of the replies and warms the server up. Gives what has wrk send the calls in turn, from `LOAD_CORE`. */
async function prepare(
  server: Target,
  calls: Call[],
  options: LoadOptions,
): Promise<(seconds: number) => Promise<Load>> {
  const { check, checks = 32, connections = 32 } = options;
  for (let index = 0; index < calls.length; index += Math.ceil(calls.length / checks)) {
    await check(await send(server, calls[index]), index);
  }
  const file = join(scratchFolder(), 'requests');
  writeFileSync(file, calls.map(scriptEntry).join(''));
  const wrk = async (duration: number): Promise<Load> => {
    const flags = ['-t1', `-c${connections}`, `-d${duration}s`, '--timeout=60s', '-s', benchPath('harness/load.lua')];
    const { stdout } = await timeCommand(['wrk', ...flags, server.url, '--', file], { cores: LOAD_CORE });
    const { failures, ...result } = JSON.parse(stdout.slice(stdout.lastIndexOf('{')));
    assert.equal(failures, 0, `${failures} of ${result.requests} requests to ${calls[0].path} failed`);
    return result;
  };
  if (!options.cold) {
    await readIntoCache(...(server.stores ?? []));
    await wrk(WARM_UP_SECONDS);
  }
  return wrk;
}

/** One load. A single failed request fails it. */
export async function load(server: Target, calls: Call[], options: LoadOptions): Promise<Load> {
  return (await prepare(server, calls, options))(options.seconds ?? settings.seconds);
}

/** Each server's median requests a second. They take short turns, since a shared machine's speed drifts. */
export async function race(
  servers: Record<string, Target> & { wordwell: Target },
  calls: Call[],
  options: LoadOptions,
): Promise<{ wordwell: number; peers: Record<string, number> }> {
  const runners = [];
  // Ours comes last, so that its store is not idle meanwhile.
  for (const name of [...Object.keys(servers).filter((other) => other !== 'wordwell'), 'wordwell']) {
    runners.unshift({ name, run: await prepare(servers[name], calls, options), rates: [] as number[] });
  }
  for (let turn = 0; turn < (options.seconds ?? settings.seconds); turn++) {
    for (const { run, rates } of runners) rates.push((await run(1)).perSecond);
  }
  const { wordwell, ...peers } = Object.fromEntries(runners.map(({ name, rates }) => [name, percentile(rates, 50)]));
  return { wordwell, peers };
}

export function assertClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number = 1e-5): void {
  assert.equal(actual.length, expected.length);
  for (let at = 0; at < expected.length; at++) {
    assert.ok(Math.abs(actual[at] - expected[at]) <= tolerance, `Value ${at} is ${actual[at]}, not ${expected[at]}`);
  }
}
