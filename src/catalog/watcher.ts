import { closeSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { type ErrorCode, errorData, WordwellError } from '../errors.js';
import { markInUse } from '../kernels/file-lock.js';
import type { TransformerOptions } from '../model/transformer/transformer.js';
import type { JobOptions, Progress } from '../progress.js';
import { removeCached } from './cache.js';
import { isCutShort } from './cut-short.js';
import { importInChild } from './import-in-child.js';
import { folderFor } from './open-model.js';
import type { Plan, PlannedModel } from './plan.js';
import { openServed } from './served.js';
import { requirePath, type Source, sourcesAt } from './sources.js';

const PROGRESS_EVERY_MS = 250;
/** A fault may pass without the file changing: a store's last file arrives, or the disk gets room. */
const FIRST_RETRY_SCANS = 2;

export interface WatchOptions extends TransformerOptions {
  readonly cacheDir: string;
  /** Check every byte of a model before serving it, which leaves it in the page cache. */
  readonly warm: boolean;
  readonly log: Logger;
  readonly signal: AbortSignal;
  onPlan(plan: Plan): void;
}

interface Loaded extends PlannedModel {
  readonly cached: boolean;
  /** The fingerprint of its text vectors. */
  readonly embeds?: string;
  /** The `name@fingerprint` that a classifier was trained on. */
  readonly base?: string;
}

interface Problem {
  readonly stamp: string;
  readonly code: ErrorCode;
  readonly detail: string;
  readonly tries: number;
  readonly retryAt: number;
}

/**
 * Keeps a plan in step with files and folders. It polls, since change events are lost on network mounts and miss
 * Kubernetes's swapped links, and acts only on what two scans in a row agree on, so a file being copied is left alone.
 */
export class Watcher {
  readonly #models = new Map<string, Loaded>();
  /** The classifiers that lacked their base model in the last plan. */
  #baseless = new Set<Loaded>();
  /** Keep other processes from sweeping the cached stores that are served, by model. */
  readonly #marks = new Map<string, number | undefined>();
  readonly #problems = new Map<string, Problem>();
  /** What each path held when it could last be read, and why it cannot be now. */
  readonly #listings = new Map<string, { readonly sources: Source[]; readonly fault?: string }>();
  #lastScan: Map<string, Source[]>;
  #scans = 0;
  #complete = false;

  /** Throws if a path is missing or holds no model, or if two models have one name. */
  constructor(
    readonly paths: readonly string[],
    readonly options: WatchOptions,
  ) {
    for (const path of paths) {
      requirePath(path);
      if (sourcesAt(path).length > 0) continue;
      throw new WordwellError('not_found', `${path} holds no store and no .bin, .ftz, .vec, .txt, .gz or .zip file.`);
    }
    this.#lastScan = this.#scan();
    for (const sources of this.#lastScan.values()) onlySource(sources);
  }

  /** The names of the models on disk. */
  get names(): string[] {
    return [...this.#lastScan.keys()];
  }

  /** Loads what is there. One bad file in a folder is reported; a bad named file, or no model at all, is an error. */
  async start(): Promise<void> {
    let firstError: unknown;
    const sources = [...this.#lastScan.values()].map(onlySource);
    // Stores first: they can answer while files are imported.
    for (const source of sources.sort((a, b) => Number(a.isFile) - Number(b.isFile))) {
      await this.#load(source).catch((error: unknown) => {
        if (this.paths.includes(source.path) || this.options.signal.aborted) throw error;
        firstError ??= error;
        this.#report(source.name, source.stamp, error);
      });
    }
    if (this.#models.size === 0) throw firstError;
    this.#complete = true;
    this.#publish();
  }

  /** Follows changes until the signal aborts. */
  async follow(seconds: number): Promise<void> {
    const { signal, log } = this.options;
    while (!signal.aborted) {
      await sleep(seconds * 1000, undefined, { signal })
        .then(() => this.check())
        .catch((error: unknown) => signal.aborted || log.warn(errorData(error), 'Could not look for changed models'));
    }
  }

  async check(): Promise<void> {
    const [before, now] = [this.#lastScan, this.#scan()];
    this.#lastScan = now;
    this.#scans++;
    for (const name of new Set([...this.#models.keys(), ...this.#problems.keys()])) {
      if (!before.has(name) && !now.has(name)) this.#remove(name);
    }
    for (const [name, sources] of now) {
      const stamp = stampsOf(sources);
      const problem = this.#problems.get(name);
      if (stamp !== stampsOf(before.get(name) ?? [])) continue;
      if (
        problem ? problem.stamp === stamp && this.#scans < problem.retryAt : this.#models.get(name)?.stamp === stamp
      ) {
        continue;
      }
      try {
        await this.#load(onlySource(sources));
      } catch (error) {
        this.options.signal.throwIfAborted();
        this.#report(name, stamp, error);
      }
    }
  }

  #scan(): Map<string, Source[]> {
    const byName = new Map<string, Source[]>();
    const byPath = new Map(
      this.paths.flatMap((path) => this.#list(path)).map((source) => [resolve(source.path), source]),
    );
    for (const source of byPath.values()) byName.set(source.name, [...(byName.get(source.name) ?? []), source]);
    return byName;
  }

  /** A path that cannot be read keeps its models, and does not hold up the others. */
  #list(path: string): Source[] {
    const last = this.#listings.get(path);
    let listing: NonNullable<typeof last>;
    try {
      listing = { sources: sourcesAt(path) };
    } catch (error) {
      listing = { sources: last?.sources ?? [], fault: errorData(error).message };
      if (listing.fault !== last?.fault) this.options.log.warn(errorData(error), 'Could not look for changed models');
    }
    this.#listings.set(path, listing);
    return listing.sources;
  }

  async #load(source: Source): Promise<void> {
    if (source.fault) throw source.fault;
    const { name, path, stamp, isFile } = source;
    const { cacheDir, warm, log, signal } = this.options;
    let publishedAt = Number.NEGATIVE_INFINITY;
    const onProgress = (progress: Progress): void => {
      if (performance.now() - publishedAt < PROGRESS_EVERY_MS) return;
      publishedAt = performance.now();
      this.#publish({ ...progress, model: name });
    };
    const folder = await folderFor(source, { cacheDir, signal, onProgress }, (...job) => this.#import(name, ...job));
    // Opened here first, so that no worker is told to serve what cannot be opened.
    const served = await openServed(folder, name, this.options);
    try {
      if (warm) await served.verify({ signal, onProgress });
    } finally {
      await served.close();
    }
    this.#mark(name, isFile ? folder : undefined);
    const [embeds, base] = [served.embedder?.fingerprint, served.info.base as string | undefined];
    this.#models.set(name, { name, folder, stamp, cached: isFile, embeds, base });
    this.#problems.delete(name);
    log.info({ model: name, fingerprint: served.fingerprint, path }, 'Serving a model');
    this.#publish();
  }

  async #import(name: string, path: string, target: string, job: JobOptions): Promise<void> {
    this.options.log.info({ model: name, path }, 'Importing; later starts use the cache');
    await importInChild(path, target, job);
    const earlier = this.#models.get(name);
    if (!earlier || !(await isCutShort(target, earlier.folder))) return;
    removeCached(target);
    const remedy = 'If that is meant, restart the server.';
    throw new WordwellError('truncated_file', `${path} holds only the first of the words that it had. ${remedy}`);
  }

  #mark(name: string, cached: string | undefined): void {
    const last = this.#marks.get(name);
    this.#marks.set(name, cached === undefined ? undefined : markInUse(cached));
    if (last !== undefined) closeSync(last);
  }

  #remove(name: string): void {
    const model = this.#models.get(name);
    this.#mark(name, undefined);
    this.#models.delete(name);
    this.#problems.delete(name);
    this.#publish();
    if (model?.cached) removeCached(model.folder);
    if (model) this.options.log.info({ model: name }, 'Removed a model');
  }

  #report(name: string, stamp: string, error: unknown): void {
    const { code, message: detail } = errorData(error);
    const last = this.#problems.get(name);
    const tries = last?.stamp === stamp ? last.tries + 1 : 1;
    const permanent = ['unknown_format', 'truncated_file', 'malformed_file'].includes(code);
    const retryAt = permanent ? Number.POSITIVE_INFINITY : this.#scans + FIRST_RETRY_SCANS ** tries;
    this.#problems.set(name, { stamp, code, detail, tries, retryAt });
    const outcome = this.#models.has(name) ? 'The previous version is still served' : 'A model cannot be served';
    if (detail !== last?.detail) this.options.log.error({ model: name, code, detail }, outcome);
    this.#publish();
  }

  #publish(importing?: Plan['importing']): void {
    const problems = [...this.#problems].map(([model, { code }]) => ({ model, code }));
    if (this.#complete) this.#checkBases();
    for (const { name } of this.#baseless) problems.push({ model: name, code: 'model_changed' });
    const models = Array.from(this.#models.values(), (model) => ({ ...model, lacksBase: this.#baseless.has(model) }));
    this.options.onPlan({ complete: this.#complete, models, importing, problems });
  }

  #checkBases(): void {
    const models = [...this.#models.values()];
    const baseless = models.filter(({ base }) => base && !models.some(({ embeds }) => base.endsWith(`@${embeds}`)));
    for (const { name, base } of baseless.filter((model) => !this.#baseless.has(model))) {
      this.options.log.warn(
        { model: name, base },
        'A classifier cannot answer until its base model is served beside it',
      );
    }
    this.#baseless = new Set(baseless);
  }
}

const stampsOf = (sources: readonly Source[]): string => sources.map(({ stamp }) => stamp).join('\n');

function onlySource([first, second]: readonly Source[]): Source {
  if (!second) return first;
  const both = `${first.path} and ${second.path} would both be the model ${first.name}`;
  throw new WordwellError('already_exists', `${both}. Rename or remove one of them.`);
}
