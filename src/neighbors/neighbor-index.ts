import { type Ranking, TopK } from '../kernels/top-k.js';
import type { IndexShape, RowSource } from './layout.js';
import { Rescorer } from './rescorer.js';
import { Scanner } from './scanner.js';
import { MAX_TERMS, type Part, RESCORE_WORK, type Search } from './search.js';

const UNLIMITED = Number.POSITIVE_INFINITY;
/** The first stage of this many blocks stays in the processor's cache while a pass's searches take turns on it. */
const RUN_BLOCKS = 256;
/** An exact search starts at the nearest clusters, with this share of the work of a pass, to get a high threshold. */
const SEED_SHARE = 0.02;
const FLOOR_ALLOWANCE = 1.25;
const WHOLE: Part = { index: 0, of: 1 };

interface Running {
  readonly search: Search;
  readonly slot: number;
  readonly best: TopK;
}

/** Answers searches from an index file, in this thread. */
export class NeighborIndex {
  /** The work done so far. */
  work = 0;
  readonly shape: IndexShape;
  readonly #scanner: Scanner;
  readonly #rescorer: Rescorer;
  #workLimit = UNLIMITED;

  constructor(source: RowSource, shape: IndexShape, fd: number) {
    this.shape = shape;
    this.#scanner = new Scanner(source, shape, fd);
    this.#rescorer = new Rescorer(source);
  }

  /** Exact searches share passes over the index. The rankings of a pass's parts may have rows in common. */
  search(searches: readonly Search[], part = WHOLE): Ranking[] {
    this.#workLimit = UNLIMITED;
    let pass: Running[] = [];
    let slot = 0;
    const contests = searches.map((search) => {
      if (slot + search.terms.length > MAX_TERMS) {
        this.#sweep(pass, part);
        [pass, slot] = [[], 0];
      }
      const running = this.#start(search, slot);
      if (!search.effort) {
        pass.push(running);
        slot += search.terms.length;
      }
      return running.best;
    });
    this.#sweep(pass, part);
    return contests.map((best) => best.finish());
  }

  /** Gives up once the search has taken more work than `budget`. */
  searchWithin(search: Search, budget: number): Ranking | undefined {
    this.#workLimit = this.work + budget;
    const running = this.#start(search, 0);
    if (!search.effort) this.#sweep([running], WHOLE);
    return this.work < this.#workLimit ? running.best.finish() : undefined;
  }

  /** Looks where the best rows are likely to be, which is all that an approximate search does. */
  #start(search: Search, slot: number): Running {
    const running = { search, slot, best: new TopK(search.k, search.least) };
    if (this.#answerFromList(running)) return running;
    const { effort, own, excluded } = search;
    const { kernels } = this.#scanner;
    this.#scanner.prepare(search, slot);
    // Rows just above a floor are the hardest to find, so an approximate search looks a little below it.
    this.#scanner.begin(search, slot, effort ? 1 - FLOOR_ALLOWANCE * (1 - search.least) : search.least);
    kernels.rankClusters();
    if (effort) kernels.probe(effort.reach, this.#workLimit - this.work);
    else kernels.probe(UNLIMITED, SEED_SHARE * this.shape.blocks + search.k);
    // Calibration has a word stand for a vector that the index has not seen, and that has no list.
    if (effort?.walks) kernels.walk(own === undefined ? (excluded[0] ?? -1) : -1, this.#workLimit - this.work);
    this.#rescore(running);
    return running;
  }

  #answerFromList({ search, best }: Running): boolean {
    const { own, k, effort } = search;
    if (own === undefined || effort?.spare === undefined) return false;
    const list = this.#scanner.listOf(own, k + effort.spare);
    if (list[k - 1] === own) return false;
    for (const rank of list) this.#rescorer.offer(search, rank, best);
    this.work += list.length * RESCORE_WORK;
    return true;
  }

  #sweep(pass: readonly Running[], part: Part): void {
    const { firstBlocks, kernels } = this.#scanner;
    const { clusters } = this.shape;
    for (let first = 0, end = 0, run = 0; first < clusters && pass.length > 0; first = end, run++) {
      while (end < clusters && firstBlocks[end] - firstBlocks[first] < RUN_BLOCKS) end++;
      if (run % part.of !== part.index || this.work >= this.#workLimit) continue;
      for (const running of pass) {
        this.#scanner.begin(running.search, running.slot, running.best.threshold);
        kernels.sweep(first, end);
        this.#rescore(running);
      }
    }
  }

  /** Scores the candidates, most promising first, for as long as one could still get in. */
  #rescore({ search, best }: Running): void {
    const { kernels } = this.#scanner;
    for (this.work += kernels.workDone(); this.work < this.#workLimit; this.work += RESCORE_WORK) {
      const rank = kernels.nextCandidate(best.threshold);
      if (rank < 0) return;
      this.#rescorer.offer(search, rank, best);
    }
  }
}
