import { setTimeout as sleep } from 'node:timers/promises';
import { WordwellError } from '../errors.js';
import type { Embedder } from '../model/embedder.js';
import type { Collection } from './collection.js';
import { type CollectionModel, type Collections, modelRecord } from './collections.js';
import { type CollectionState, isTiedTo, staleSegments } from './state.js';
import { supersedes } from './writes.js';

const LOOK_EVERY_MS = 1000;
/** How long a search waits for its collection to be embedded again, which is enough for a small one. */
const PATIENCE_MS = 2000;

/** What the follower needs from a server. */
export interface ModelHost {
  models(): CollectionModel[];
  /** Keeps the models that are loaded now open until the job ends. */
  hold(job: Promise<unknown>): unknown;
  onError(error: unknown): void;
}

/** Keeps collections in step with the models that a server has loaded, embedding them again in the background. */
export class Follower {
  readonly #loadedAt = new WeakMap<Embedder, number>();
  readonly #jobs = new Map<number, Promise<void>>();
  readonly #stopped = new AbortController();
  #timer?: NodeJS.Timeout;
  #lastFailure?: string;

  constructor(
    readonly collections: Collections,
    readonly host: ModelHost,
  ) {}

  start(): void {
    this.#timer = setInterval(() => this.#look(), LOOK_EVERY_MS).unref();
    this.#look();
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#stopped.abort();
    await Promise.all(this.#jobs.values());
  }

  /** A collection with its model, if that is loaded. With `patient`, gives pending documents a moment to be done. */
  async collection(name: string, patient = false): Promise<Collection> {
    const state = this.collections.folder.state(name);
    const embedder = await this.#follow(state, this.#models());
    const job = this.#jobs.get(state.id);
    if (job && patient) await Promise.race([job, sleep(PATIENCE_MS, undefined, { ref: false })]);
    return this.collections.get(name, embedder);
  }

  #models(): CollectionModel[] {
    const models = this.host.models();
    for (const { embedder } of models) if (!this.#loadedAt.has(embedder)) this.#loadedAt.set(embedder, Date.now());
    return models;
  }

  #look(): void {
    const look = async (): Promise<unknown> => {
      const models = this.#models();
      return Promise.all(this.collections.folder.states().map((state) => this.#follow(state, models)));
    };
    this.host.hold(look().catch((error) => this.#report(error)));
  }

  /** Finds a collection's embedder, moves the collection to it if it is a new version, and starts what is pending. */
  async #follow(found: CollectionState, models: readonly CollectionModel[]): Promise<Embedder | undefined> {
    const { folder } = this.collections;
    const { name, id } = found;
    const model =
      models.find((each) => each.name === found.model.name) ??
      models.find(({ embedder }) => embedder.fingerprint === found.model.fingerprint);
    if (!model) return undefined;
    const { embedder } = model;
    const record = modelRecord(model, this.#loadedAt.get(embedder) ?? 0);
    const moves = supersedes(record, found);
    if (moves) await folder.writer.run('follow', { name, model: record });
    const state = moves ? folder.state(name) : found;
    if (isTiedTo(state, embedder) && staleSegments(state).length > 0 && !this.#jobs.has(id)) {
      const work = this.collections.get(name, embedder).reembed({ signal: this.#stopped.signal });
      const job = work.catch((error) => this.#report(error)).finally(() => this.#jobs.delete(id));
      this.#jobs.set(id, job);
      this.host.hold(job);
    }
    return embedder;
  }

  /** Work that failed is tried again at the next look, so a failure that lasts is reported once. */
  #report(error: unknown): void {
    const overtaken = error instanceof WordwellError && ['model_changed', 'unknown_collection'].includes(error.code);
    if (overtaken || this.#stopped.signal.aborted || String(error) === this.#lastFailure) return;
    this.#lastFailure = String(error);
    this.host.onError(error);
  }
}
