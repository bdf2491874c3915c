import type { CatalogOptions } from '../catalog/catalog.js';

/** Each limit's default and meaning. Every one is a `serve` flag and a `WORDWELL_*` variable. */
export const LIMITS = {
  maxWordBytes: [8192, 'bytes in a word'],
  maxWords: [10_000, 'words, pairs or documents in a request'],
  maxWordsBytes: [1 << 20, 'bytes in all the words of a request'],
  maxTexts: [2048, 'texts in a request'],
  maxBodyBytes: [16 << 20, 'bytes in a request body'],
  maxK: [1000, 'results for one query'],
  maxReplyValues: [10_000_000, 'numbers in a reply'],
  maxQueue: [1024, 'long requests in progress in a worker'],
  maxQueueBytes: [256 << 20, 'bytes of bodies and replies in progress in a worker'],
} as const;

export type Limits = Readonly<Record<keyof typeof LIMITS, number>>;

export interface AppSettings extends Limits {
  readonly host: string;
  readonly dataDir: string;
  /** Refuses collections, of which each replica would otherwise keep, and lose, its own. */
  readonly stateless: boolean;
  /** Any one of these opens the API. With none, it is open to all. */
  readonly apiKeys: readonly string[];
  readonly corsOrigins: readonly string[];
  /** Seconds that a client may take to send a request or to read a reply, and that a request may be worked on. */
  readonly timeout: number;
}

/** What one worker needs. Plain data, since it is sent to each. */
export interface WorkerSettings extends AppSettings, CatalogOptions {
  readonly port: number;
  readonly threads: number;
  readonly logLevel: string;
  /** Seconds that requests in flight get to finish at shutdown. */
  readonly drainTimeout: number;
}

export const DEFAULT_SETTINGS: AppSettings = {
  ...(Object.fromEntries(Object.entries(LIMITS).map(([name, [value]]) => [name, value])) as Limits),
  host: '127.0.0.1',
  dataDir: 'wordwell-data',
  stateless: false,
  apiKeys: [],
  corsOrigins: [],
  timeout: 60,
};

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(host);
