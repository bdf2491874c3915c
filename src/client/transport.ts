import { quote, WordwellError } from '../errors.js';
import type { Problem } from '../http/schemas/common.js';

const FIRST_PAUSE_MS = 100;
/** What a server or its proxy answers while it is busy or restarting. */
const PASSING_STATUSES = [502, 503, 504];

export interface ClientOptions {
  /** By default `http://127.0.0.1:8080`. It may end in a path, behind a proxy. */
  readonly url?: string;
  readonly apiKey?: string;
  /** The model for calls that name none: a name, or `name@fingerprint` to insist on one version. */
  readonly model?: string;
  /** How often to try again when the server is busy or cannot be reached. By default 2. */
  readonly retries?: number;
  /** The limit for one call, its retries included. By default 60 seconds. */
  readonly timeoutMs?: number;
}

export interface CallOptions {
  readonly signal?: AbortSignal;
}

export interface Call extends CallOptions {
  readonly query?: object;
  readonly body?: unknown;
}

/** A refusal by the server. Switch on its `code`. */
export class ReplyError extends WordwellError {
  readonly status: number;

  constructor({ code, detail, status }: Pick<Problem, 'code' | 'detail' | 'status'>) {
    super(code, detail);
    this.status = status;
  }
}

export function withModel(request: { readonly model?: string }, { model }: ClientOptions): object {
  return { ...request, model: request.model ?? model };
}

/** A name as part of a path. URLs drop `.` and `..`, even when escaped, which would lead to another route. */
export function pathPart(name: string): string {
  if (!/^\.{0,2}$/.test(name)) return encodeURIComponent(name);
  throw new WordwellError('invalid_request', `${quote(name)} cannot be a name, since no URL can carry it.`);
}

/** Every route can safely be asked twice, so any call may be retried. */
export async function send<Reply>(options: ClientOptions, method: string, path: string, call: Call): Promise<Reply> {
  const { url = 'http://127.0.0.1:8080', apiKey, retries = 2, timeoutMs = 60_000 } = options;
  const address = new URL(url.replace(/\/$/, '') + path);
  for (const [name, values] of Object.entries(call.query ?? {})) {
    for (const value of [values ?? []].flat()) address.searchParams.append(name, value);
  }
  const headers = new Headers(apiKey ? { authorization: `Bearer ${apiKey}` } : {});
  const body = JSON.stringify(call.body);
  if (body) headers.set('content-type', 'application/json');

  // Not `AbortSignal.timeout`: inside `AbortSignal.any`, Node 20 collects it as garbage and it never fires.
  const limit = new AbortController();
  const expire = (): void => limit.abort(new DOMException(`No answer within ${timeoutMs} ms.`, 'TimeoutError'));
  const timer = setTimeout(expire, timeoutMs);
  const signal = call.signal ? AbortSignal.any([limit.signal, call.signal]) : limit.signal;
  return fetchJson<Reply>(address, { method, headers, body, signal }, retries).finally(() => clearTimeout(timer));
}

async function fetchJson<Reply>(
  address: URL,
  request: RequestInit & { signal: AbortSignal },
  retries: number,
): Promise<Reply> {
  for (let attempt = 0; ; attempt++) {
    let pauseMs = FIRST_PAUSE_MS * 2 ** attempt;
    try {
      const reply = await fetch(address, request);
      if (reply.ok) return await reply.json();
      pauseMs = Number(reply.headers.get('retry-after')) * 1000 || pauseMs;
      throw await errorOf(reply);
    } catch (error) {
      // fetch reports every failure of the network as a TypeError.
      const passing =
        error instanceof ReplyError ? PASSING_STATUSES.includes(error.status) : error instanceof TypeError;
      if (!passing || attempt >= retries) throw error;
    }
    await pause(pauseMs, request.signal);
  }
}

/** Reads problem details, the OpenAI route's shape, or a proxy's error page. */
async function errorOf(reply: Response): Promise<ReplyError> {
  const { status } = reply;
  const body = await reply.json().catch(() => undefined);
  const { code = 'internal_error', detail, message } = body?.error ?? body ?? {};
  return new ReplyError({ status, code, detail: detail ?? message ?? `The server answered ${status}.` });
}

/** Ends early on an abort, which the next fetch then reports. */
function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const timer = setTimeout(finish, milliseconds);
    function finish(): void {
      clearTimeout(timer);
      signal.removeEventListener('abort', finish);
      resolve();
    }
    signal.addEventListener('abort', finish);
  });
}
