/** Every error code, with its title. Codes are API: docs/http-api.md lists them and clients switch on them. */
export const ERROR_TITLES = {
  invalid_request: 'Invalid request',
  limit_exceeded: 'A limit was exceeded',
  unauthorized: 'Missing or wrong API key',
  forbidden: 'Refused for safety',
  not_found: 'Not found',
  unknown_word: 'Unknown word',
  unknown_model: 'Unknown model',
  unknown_collection: 'Unknown collection',
  unknown_document: 'Unknown document',
  model_required: 'A model must be named',
  unsupported: 'The model cannot do this',
  missing_words: 'Some words have no vector',
  model_changed: 'The model is gone or was replaced',
  already_exists: 'Already exists',
  not_ready: 'Not ready yet',
  overloaded: 'Too much work is queued',
  timed_out: 'Timed out',
  unknown_format: 'Not a model file',
  truncated_file: 'The file is cut short',
  malformed_file: 'The file is malformed',
  invalid_data: 'The data cannot be used',
  damaged_store: 'The store is damaged',
  newer_store: 'The store needs a newer wordwell',
  out_of_space: 'Not enough disk or memory',
  download_failed: 'The download failed',
  missing_dependency: 'An optional package is not installed',
  training_diverged: 'Training diverged',
  internal_error: 'Internal error',
} as const;

export type ErrorCode = keyof typeof ERROR_TITLES;

/** A failure the user can act on. The message gives the value, the limit and the remedy. */
export class WordwellError extends Error {
  override readonly name = 'WordwellError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const modelClosed = (): WordwellError => new WordwellError('model_changed', 'The model has been closed.');

/** An error as plain data: crossing to another thread or process keeps an Error's message but drops its code. */
export interface ErrorData {
  readonly code: ErrorCode;
  readonly message: string;
}

export function errorData(error: unknown): ErrorData {
  const message = error instanceof Error ? error.message : String(error);
  return { code: error instanceof WordwellError ? error.code : 'internal_error', message };
}

/** Formats a count for a message: 2000000 becomes 2,000,000. */
export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** Formats a size in decimal units for a message: 90000000 becomes 90 MB. */
export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/** Quotes a user's text for a message, escaped and cut short so that it cannot flood or forge a line. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

export function listNames(names: readonly string[]): string {
  return names.slice(0, 20).map(quote).join(', ') + (names.length > 20 ? ', …' : '') || 'none';
}

/** Names a setting in a message: `minCount` is `--min-count`. */
export const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
