import { formatBytes, formatCount, WordwellError } from '../errors.js';
import type { JobOptions } from '../progress.js';
import type { Store } from '../store/store.js';
import { allocateBytes, type Choice, DROPPED, type Offer } from './allocate.js';
import { Ladder } from './ladder.js';
import { type Needs, type RowNeeds, type Tables, TIER } from './needs.js';
import { forEachPaced } from './pace.js';
import { dropMissingBuckets, fixedBytes, offersOf, type Plan } from './plan.js';
import { Refit } from './refit.js';
import { indexBytes } from './sizes.js';
import { Survey } from './survey.js';

/** Fewer words than this are no model. */
const MIN_WORDS = 100;
const INDISPENSABLE = 1e30;
/** Beyond the tiers, so that no row is held exact. */
const NO_TIER = 255;
/** Exact rows must leave some room for the others, unless they are all that a shrink without a limit would keep. */
const MAX_EXACT_SHARE = 0.9;
const MAX_INDEX_SHARE = 0.15;

/** How much of a word's importance is the same for all words, the rest going by frequency. */
const EVEN_SHARE = { general: 0.5, domain: 0.1 };
/** A dropped word also loses its count, which pooling needs, and its place among neighbours. */
const PRESENCE = 0.2;
/** The cosine that a dropped word loses even with all its n-grams, and what it loses with none. Until measured. */
const COMPOSED_LOSS = 0.02;
const NGRAM_LOSS = 0.2;
/** The share of an n-gram's rounding error that reaches a word, where the errors of several partly cancel. */
const NGRAM_ERROR = 0.4;
/** How often a kept word's n-grams are needed all the same, for its misspellings and unlisted forms. */
const UNKNOWN_SHARE = 0.1;

export interface BudgetOptions extends JobOptions {
  readonly maxSize: number;
  readonly hasCorpus: boolean;
  /** By default, the index is stored if it takes little of the size. */
  readonly index?: boolean;
}

/** A plan whose words can be chosen again, with its n-grams left as they are. */
export interface BudgetPlan extends Plan {
  /** Holds some more words exact, and finds `less` bytes to spare. */
  amend(exactRanks: Iterable<number>, less: number): BudgetPlan;
}

/** Finds the best model within a size. */
export class Budget {
  static async of(parent: Store, options: BudgetOptions): Promise<Budget> {
    const { dimensions } = parent.manifest;
    const plain = new Ladder(dimensions, { words: [], buckets: [] }, 0);
    const least = smallestSize(parent, plain);
    if (options.maxSize < least) {
      const sizes = `The smallest, with ${formatCount(Math.min(MIN_WORDS, parent.manifest.words))} words, takes ${formatBytes(least)}`;
      throw new WordwellError('limit_exceeded', `No model fits in ${formatBytes(options.maxSize)}. ${sizes}.`);
    }
    const survey = await Survey.of(parent, options.maxSize, options);
    return new Budget(survey, new Ladder(dimensions, survey.sample(), options.maxSize - least), options);
  }

  private constructor(
    readonly survey: Survey,
    readonly ladder: Ladder,
    readonly options: BudgetOptions,
  ) {}

  /** `less` is how many bytes to stay under the size. */
  async plan(asked: Needs, less = 0): Promise<BudgetPlan> {
    const { survey, ladder, options } = this;
    const parent = survey.store;
    const { dimensions } = parent.manifest;
    const space = options.maxSize - less - fixedBytes(parent, ladder.codec);
    const roomWith = (index: boolean): number => space - (index ? indexBytes(1000, dimensions) : 0);
    const solve = (needs: Needs, tier: number, index: boolean, room = roomWith(index)): Tables<Choice> => {
      const offers = offersOf(parent, needs, tier, index, ladder);
      const [words, buckets] = allocateBytes([offers.words, offers.buckets], room);
      return { words, buckets };
    };

    const words = this.#wordNeeds(asked.words, () => (parent.buckets?.maxn ? COMPOSED_LOSS : 1));
    const first = { words, buckets: await this.#bucketNeeds(asked) };
    const fits = (tier: number, index: boolean): boolean => {
      const least = solve(first, tier, index, 0);
      return least.words.bytes + least.buckets.bytes <= (tier === TIER.general ? 1 : MAX_EXACT_SHARE) * roomWith(index);
    };
    const tiers = options.hasCorpus ? [TIER.general, TIER.neighbor, TIER.corpus] : [];
    const exactTier = tiers.find((tier) => fits(tier, options.index === true)) ?? NO_TIER;
    const draft = solve(first, exactTier, options.index === true);
    const isSmall = indexBytes(draft.words.rows, dimensions) <= MAX_INDEX_SHARE * space;
    const index = options.index ?? (isSmall && fits(exactTier, true));

    // Which n-grams are worth keeping depends on which words are dropped, and the other way round.
    const second = solve({ words, buckets: await this.#bucketNeeds(asked, draft.words) }, exactTier, index);
    const { buckets } = second;
    const refit = await Refit.of(survey, buckets, second.words, options);
    const losses = new Float32Array(survey.words).fill(buckets.rows > 0 ? COMPOSED_LOSS : 1);
    await forEachPaced('Choosing words', refit ? survey.words : 0, options, (rank) => {
      losses[rank] = Math.max(1 - (refit as Refit).cosine(rank), 0);
    });

    const needs = { ...asked, words: this.#wordNeeds(asked.words, (rank) => losses[rank]) };
    const offer: Offer = offersOf(parent, needs, exactTier, index, ladder).words;
    const chooseWords = (room: number): BudgetPlan => ({
      words: allocateBytes([offer], room)[0],
      buckets,
      ladder,
      refit,
      exactTier,
      index,
      amend(exactRanks: Iterable<number>, fewer: number): BudgetPlan {
        for (const rank of exactRanks) needs.words.tiers[rank] = NO_TIER;
        return chooseWords(room - fewer);
      },
    });
    return chooseWords(roomWith(index) - buckets.bytes);
  }

  #importance(rank: number): number {
    const { shares, words } = this.survey;
    const even = EVEN_SHARE[this.options.hasCorpus ? 'domain' : 'general'];
    // The tilt breaks ties between words of one count.
    return (1 - even) * shares[rank] + (even * (1.05 - (0.1 * rank) / words)) / words;
  }

  /** Adds what general text needs of words, given the cosine that each would lose by being composed. */
  #wordNeeds(asked: RowNeeds, composedLoss: (rank: number) => number): RowNeeds {
    const { shares, words } = this.survey;
    const needs = asked.copy();
    for (let rank = 0; rank < words; rank++) {
      const importance = this.#importance(rank);
      needs.add(rank, TIER.none, importance * composedLoss(rank) + PRESENCE * shares[rank], importance);
    }
    needs.worth.fill(INDISPENSABLE, 0, MIN_WORDS);
    return needs;
  }

  /** Adds what general text needs of n-grams: each word shares its importance among its own by their energy. */
  async #bucketNeeds(asked: Needs, kept?: Choice): Promise<RowNeeds> {
    const { starts, buckets, energies, words, store } = this.survey;
    const needs = asked.buckets.copy();
    await forEachPaced('Choosing n-grams', words, this.options, (rank) => {
      let total = 0;
      for (let at = starts[rank]; at < starts[rank + 1]; at++) total += energies[buckets[at]];
      // Before any word is chosen, the most that one can lean on n-grams is guessed from its rank.
      const isKept = kept ? kept.members[rank] !== DROPPED : rank < words / 10;
      const importance = (isKept ? UNKNOWN_SHARE : 1) * this.#importance(rank);
      for (let at = starts[rank]; at < starts[rank + 1] && total > 0; at++) {
        const share = (importance * energies[buckets[at]]) / total;
        needs.add(buckets[at], TIER.none, NGRAM_LOSS * share, NGRAM_ERROR * share);
      }
    });
    dropMissingBuckets(store, { ...asked, buckets: needs });
    return needs;
  }
}

/** Rounded up to three digits, so that the figure in a message is itself enough. */
function smallestSize(parent: Store, plain: Ladder): number {
  const { bytes, extraBytes } = offersOf(parent, {} as Needs, NO_TIER, false, plain).words;
  let size = fixedBytes(parent, plain.codec);
  for (let rank = 0; rank < Math.min(MIN_WORDS, parent.manifest.words); rank++)
    size += Math.min(...bytes) + extraBytes(rank);
  const unit = 10 ** (Math.floor(Math.log10(size)) - 2);
  return unit * Math.ceil(size / unit);
}
