import type { z } from 'zod';
import type { ErrorCode } from '../errors.js';
import type { ModelReply, ModelsReply, ReadyReply } from '../http/schemas/models.js';
import { type Call, urlOf } from './call.js';

export type Model = z.output<typeof ModelReply>;
export type Readiness = z.output<typeof ReadyReply>;

const KEY_ITEM = 'wordwell-api-key';

/** Kept for this tab alone, and never in the URL. */
export const apiKey = {
  get: (): string | null => sessionStorage.getItem(KEY_ITEM),
  set: (key: string): void => sessionStorage.setItem(KEY_ITEM, key),
};

/** The server's refusal, or with no code, the lack of an answer from it. */
export class ApiError extends Error {
  constructor(
    readonly code: ErrorCode | undefined,
    readonly title: string,
    message: string,
  ) {
    super(message);
  }
}

export const refusedAs = (error: unknown, code: ErrorCode): error is ApiError =>
  error instanceof ApiError && error.code === code;

function request(call: Call, signal?: AbortSignal): Promise<Response> {
  const key = apiKey.get();
  const headers = new Headers(call.body && { 'content-type': 'application/json' });
  // A header holds bytes, and the server compares the key's UTF-8.
  if (key) headers.set('authorization', `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`);
  const method = call.method ?? (call.body ? 'POST' : 'GET');
  return fetch(urlOf(call, document.baseURI), { method, headers, body: JSON.stringify(call.body), signal }).catch(
    () => {
      throw new ApiError(undefined, 'The server does not answer', 'Check that wordwell is still running.');
    },
  );
}

export async function send<Reply>(call: Call, signal?: AbortSignal): Promise<Reply> {
  const reply = await request(call, signal);
  if (reply.ok) return reply.json();
  // Problem details, OpenAI's shape, or a proxy's own page.
  const body = await reply.json().catch(() => ({}));
  const { code, title = 'The request failed', detail, message } = body.error ?? body;
  throw new ApiError(code, title, detail ?? message ?? `The server answered with status ${reply.status}.`);
}

export async function listModels(signal: AbortSignal): Promise<Model[]> {
  return (await send<z.output<typeof ModelsReply>>({ path: 'v1/models' }, signal)).data;
}

export async function readiness(signal: AbortSignal): Promise<Readiness> {
  return (await request({ path: 'readyz' }, signal)).json();
}
