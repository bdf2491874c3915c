import type { BaseModel } from '../classify/head-store.js';
import { errorData, quote, WordwellError } from '../errors.js';
import { Turns } from '../kernels/turns.js';
import type { TransformerOptions } from '../model/transformer/transformer.js';
import { requireAbility } from './open-model.js';
import type { Plan } from './plan.js';
import { ABILITY_NAMES, type Abilities, openServed, type Served, type ServedOptions } from './served.js';

export interface CatalogOptions extends TransformerOptions {
  readonly defaultModel?: string;
  /** Further names for models: alias, then name. */
  readonly aliases?: readonly (readonly [string, string])[];
}

/** The models that one process is serving, by name. */
export class Catalog {
  /** The last plan that took effect. */
  plan: Plan = { complete: false, models: [], problems: [] };
  /** The planned models that this process could not open. One that had an earlier version is still served. */
  failures: Plan['problems'] = [];
  /** Whether every model that should be served is. */
  complete = false;
  #models = new Map<string, { readonly served: Served; readonly stamp: string }>();
  readonly #switches = new Turns();
  readonly #jobs = new Set<Promise<unknown>>();
  readonly #aliases: ReadonlyMap<string, string>;
  readonly #defaultModel?: string;
  readonly #opening: ServedOptions;

  constructor({ defaultModel, aliases, maxTokens }: CatalogOptions = {}) {
    this.#aliases = new Map(aliases);
    this.#defaultModel = defaultModel;
    this.#opening = { maxTokens, findBase: (base) => this.#findBase(base) };
  }

  get models(): Served[] {
    return Array.from(this.#models.values(), ({ served }) => served);
  }

  get ready(): boolean {
    return this.complete && this.plan.models.some(({ lacksBase }) => !lacksBase);
  }

  aliasesOf(name: string): string[] {
    return [...this.#aliases].filter(([, target]) => target === name).map(([alias]) => alias);
  }

  /** Switches to a plan in one step. A model that fails to open keeps its old version, and the failure is thrown. */
  apply(plan: Plan): Promise<void> {
    return this.#switches.take(() => this.#switchTo(plan));
  }

  /** Tries again to open what failed. */
  retry(): Promise<void> {
    return this.#switches.take(() => this.#switchTo(this.plan));
  }

  /** Keeps every model that is loaded now open until `job` ends. Any use of a model across an `await` needs this. */
  hold<Result>(job: Promise<Result>): Promise<Result> {
    const release = (): void => void this.#jobs.delete(job);
    this.#jobs.add(job);
    job.then(release, release);
    return job;
  }

  /** The model for a request. `reference` is a name or alias, perhaps with `@fingerprint`. */
  pick<A extends keyof Abilities>(ability: A, reference?: string): Served & Pick<Abilities, A> {
    const served = reference === undefined ? this.#obvious(ability) : this.named(reference);
    requireAbility(served, ability);
    return served as Served & Pick<Abilities, A>;
  }

  named(reference: string): Served {
    const exact = this.#find(reference);
    if (exact) return exact;
    const at = reference.lastIndexOf('@');
    const served = at > 0 ? this.#find(reference.slice(0, at)) : undefined;
    if (served?.fingerprint === reference.slice(at + 1)) return served;
    if (!served && this.#mayArrive([reference, reference.slice(0, Math.max(at, 0))])) this.#requireComplete();
    if (at <= 0) throw new WordwellError('unknown_model', `There is no model ${quote(reference)}. ${this.#listing()}`);
    const now = served ? `The current one is ${served.name}@${served.fingerprint}.` : this.#listing();
    throw new WordwellError('model_changed', `${quote(reference)} is no longer served. ${now}`);
  }

  async close(): Promise<void> {
    await this.apply({ complete: true, models: [], problems: [] });
    await Promise.allSettled(this.#jobs);
  }

  #find(name: string): Served | undefined {
    return (this.#models.get(name) ?? this.#models.get(this.#aliases.get(name) ?? ''))?.served;
  }

  #mayArrive(names: readonly string[]): boolean {
    const meant = [...names, ...names.map((name) => this.#aliases.get(name))];
    return !this.plan.complete || this.failures.some(({ model }) => meant.includes(model));
  }

  /** A head's base model may be served under any name. */
  #findBase({ name, fingerprint }: BaseModel): Served | undefined {
    const same = this.models.find(({ embedder }) => embedder?.fingerprint === fingerprint);
    if (!same) this.#requireComplete();
    const namesake = this.#find(name);
    return same ?? (namesake?.embedder && namesake);
  }

  #obvious(ability: keyof Abilities): Served {
    // If the default is missing, answering from another model would be a silent change of vectors.
    const preferred = this.#defaultModel === undefined ? undefined : this.named(this.#defaultModel);
    if (preferred?.[ability]) return preferred;
    this.#requireComplete();
    const able: Served[] = [];
    for (const { served } of this.#models.values()) if (served[ability]) able.push(served);
    if (able.length === 1) return able[0];
    if (able.length > 1) throw new WordwellError('model_required', `Say which model to use. ${this.#listing(able)}`);
    throw new WordwellError('unsupported', `No loaded model can ${ABILITY_NAMES[ability]}. ${this.#listing()}`);
  }

  #requireComplete(): void {
    if (!this.complete) throw new WordwellError('not_ready', 'Models are still being loaded; see /readyz.');
  }

  #listing(models = this.models): string {
    const names = models.flatMap(({ name }) => [name, ...this.aliasesOf(name)]);
    return names.length > 0 ? `The models are: ${names.join(', ')}.` : 'No model is loaded.';
  }

  async #switchTo(plan: Plan): Promise<void> {
    const before = this.#models;
    const after: typeof before = new Map();
    const errors = new Map<string, unknown>();
    for (const { name, folder, stamp } of plan.models) {
      let entry = before.get(name);
      try {
        if (entry?.stamp !== stamp) entry = { served: await openServed(folder, name, this.#opening), stamp };
      } catch (error) {
        errors.set(name, error);
      }
      if (entry) after.set(name, entry);
    }
    this.#models = after;
    this.plan = plan;
    this.failures = Array.from(errors, ([model, error]) => ({ model, code: errorData(error).code }));
    this.complete = plan.complete && after.size === plan.models.length;
    for (const [name, { served }] of before) {
      if (after.get(name)?.served !== served) this.hold(Promise.allSettled(this.#jobs).then(() => served.close()));
    }
    if (errors.size > 0) throw [...errors.values()][0];
  }
}
