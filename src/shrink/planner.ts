import { WordwellError } from '../errors.js';
import type { Model } from '../model/model.js';
import type { JobOptions } from '../progress.js';
import { totalBytes } from '../store/stored-files.js';
import { Budget } from './budget.js';
import { countCorpus } from './corpus.js';
import { Domain } from './domain.js';
import { generalNeeds, TIER } from './needs.js';
import { copyPlan, dropMissingBuckets, type Plan } from './plan.js';
import { SHRINK_DEFAULTS } from './settings.js';
import { emptyStoreBytes } from './sizes.js';

/** Give a corpus, a size, or both. */
export interface PlanOptions extends JobOptions {
  /** Files of the texts that the model will meet: text, CSV or JSON Lines, perhaps gzipped. */
  readonly corpus?: string | readonly string[];
  /** The column or key that holds the text. */
  readonly column?: string;
  /** The most bytes that the store may take on disk. */
  readonly maxSize?: number;
  /** How often a word must occur in the corpus to count as one of its words. */
  readonly minCount?: number;
  /** How many of the parent's most frequent words are kept besides. */
  readonly generalWords?: number;
  /** The share of the corpus's running words that the parent must know. */
  readonly minOverlap?: number;
  /** Whether to store the neighbour index. By default it is, unless it would take much of `maxSize`. */
  readonly index?: boolean;
}

/** Reads what a shrink needs once, and makes plans from it. */
export class Planner {
  static async of(parent: Model, options: PlanOptions): Promise<Planner> {
    const { maxSize, minCount = SHRINK_DEFAULTS.minCount, minOverlap = SHRINK_DEFAULTS.minOverlap } = options;
    const { manifest } = parent.store;
    const paths = [options.corpus ?? []].flat();
    checkOptions(parent, paths, options);
    const domain = paths.length > 0 ? new Domain(parent, await countCorpus(paths, options), minCount) : undefined;
    await domain?.checkOverlap(minOverlap, options);
    const isTight =
      maxSize !== undefined && maxSize < totalBytes(manifest.files) + emptyStoreBytes(manifest, parent.store.codec);
    const budget = isTight
      ? await Budget.of(parent.store, { ...options, maxSize, hasCorpus: paths.length > 0 })
      : undefined;
    await domain?.findNeighbors(options);
    return new Planner(parent, options, domain, budget);
  }

  private constructor(
    readonly parent: Model,
    readonly options: PlanOptions,
    readonly domain?: Domain,
    readonly budget?: Budget,
  ) {}

  /** `less` is how many bytes to stay under the size. */
  async plan(less = 0, counts = this.domain?.corpus.counts): Promise<Plan> {
    const { store } = this.parent;
    const { generalWords = SHRINK_DEFAULTS.generalWords, maxSize, index } = this.options;
    const needs = generalNeeds(store.manifest, generalWords);
    if (counts) await this.domain?.addNeeds(needs, counts, this.options);
    if (this.budget) return this.budget.plan(needs, less);

    const holdsAll = maxSize !== undefined;
    for (const { tiers } of holdsAll ? [needs.words, needs.buckets] : []) tiers.fill(TIER.general);
    dropMissingBuckets(store, needs);
    return copyPlan(store, needs, TIER.general, index ?? (!holdsAll || store.manifest.index !== undefined));
  }
}

function checkOptions(parent: Model, paths: readonly string[], options: PlanOptions): void {
  if (parent.store.manifest.supervised) {
    const reason = `${parent.name} is a classifier, whose labels depend on every row. Only word models can be shrunk`;
    throw new WordwellError('unsupported', `${reason}.`);
  }
  if (paths.length === 0 && options.maxSize === undefined) {
    throw new WordwellError('invalid_request', 'Say what to shrink to: give --corpus, --max-size, or both.');
  }
  for (const name of ['maxSize', 'minCount', 'generalWords', 'minOverlap'] as const) {
    const value = options[name] ?? 0;
    if (typeof value !== 'number' || !(value >= 0))
      throw new WordwellError('invalid_request', `${name}: give a number of at least 0.`);
  }
}
