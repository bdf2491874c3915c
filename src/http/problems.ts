import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyBaseLogger, FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { ERROR_TITLES, type ErrorCode, WordwellError } from '../errors.js';
import type { Problem } from './schemas/common.js';

const PROBLEM_TYPE = 'application/problem+json; charset=utf-8';

const STATUSES: Readonly<Record<ErrorCode, number>> = {
  invalid_request: 400,
  model_required: 400,
  unsupported: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  unknown_word: 404,
  unknown_model: 404,
  unknown_collection: 404,
  unknown_document: 404,
  model_changed: 409,
  already_exists: 409,
  limit_exceeded: 422,
  missing_words: 422,
  invalid_data: 422,
  not_ready: 503,
  overloaded: 503,
  timed_out: 503,
  out_of_space: 507,
  missing_dependency: 501,
  unknown_format: 500,
  truncated_file: 500,
  malformed_file: 500,
  damaged_store: 500,
  newer_store: 500,
  download_failed: 500,
  training_diverged: 500,
  internal_error: 500,
};

function problem(code: ErrorCode, detail: string, status = STATUSES[code]): Problem {
  return { type: `urn:wordwell:${code}`, title: ERROR_TITLES[code], status, code, detail };
}

function problemOf(error: FastifyError | Error, request: FastifyRequest): Problem {
  if (error instanceof WordwellError) return problem(error.code, error.message);
  const { statusCode = 500 } = error as FastifyError;
  if (statusCode === 413) {
    const limit = request.routeOptions.bodyLimit;
    return problem('limit_exceeded', `The body is over ${limit} bytes. Send less, or raise --max-body-bytes.`, 413);
  }
  if (statusCode < 500) return problem('invalid_request', error.message, statusCode);
  return problem('internal_error', 'The request failed through a fault of the server, whose log has the details.');
}

/** The one error handler. A compatibility route reshapes the problem with `config.errorShape`. */
export function sendProblem(
  log: FastifyBaseLogger,
  error: FastifyError | Error,
  request: FastifyRequest,
  reply: FastifyReply,
): void {
  const found = problemOf(error, request);
  const { url: route, config } = request.routeOptions;
  if (found.status === 503) reply.header('retry-after', 1);
  else if (found.status === 401) reply.header('www-authenticate', 'Bearer');
  else if (found.status >= 500) {
    // Someone else's message could quote the user's text, so only its place is logged.
    const stack = error.stack?.split('\n').filter((line) => line.startsWith('    at '));
    log.error({ route, code: (error as FastifyError).code ?? error.name, stack }, found.detail);
  }
  const shaped = config?.errorShape?.(found);
  reply.code(shaped?.status ?? found.status).type(shaped ? 'application/json; charset=utf-8' : PROBLEM_TYPE);
  reply.send(JSON.stringify(shaped?.body ?? found));
}

const UNREADABLE: Readonly<Record<string, Problem>> = {
  HPE_INVALID_URL: problem(
    'invalid_request',
    'The URL has characters that must be percent-encoded. With curl, use -G --data-urlencode "word=ışık".',
  ),
  HPE_HEADER_OVERFLOW: problem('limit_exceeded', 'The URL or the headers are too long. Use POST instead.', 431),
  ERR_HTTP_REQUEST_TIMEOUT: problem('timed_out', 'The request arrived too slowly.', 408),
};

/** Answers what Node's parser refuses before there is a request. */
export function refuseUnreadable(error: { code: string }, socket: Socket): void {
  const found = UNREADABLE[error.code] ?? problem('invalid_request', 'This is not a valid HTTP request.');
  const body = JSON.stringify(found);
  const head = `HTTP/1.1 ${found.status} ${STATUS_CODES[found.status]}\r\nConnection: close\r\nContent-Type: ${PROBLEM_TYPE}`;
  if (socket.writable) socket.write(`${head}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  socket.destroy();
}
