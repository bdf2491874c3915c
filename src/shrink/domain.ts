import { formatCount, WordwellError } from '../errors.js';
import type { Model } from '../model/model.js';
import { tokenSources } from '../model/text-weighted.js';
import type { JobOptions } from '../progress.js';
import { forEachNgram } from '../subwords/ngrams.js';
import { tokenize } from '../text/tokenize.js';
import type { Corpus } from './corpus.js';
import { type Needs, TIER } from './needs.js';
import { forEachPaced } from './pace.js';

export const NEIGHBORS = 10;
const QUERY_BATCH = 2048;

// The losses of all the corpus's words together, where those of general text come to 1.
const CORPUS_WORTH = 100;
const NEIGHBOR_WORTH = 10;
/** Neighbours lie so close together that a little rounding reorders them. */
const NEIGHBOR_WEIGHT = 100;
/** The n-grams of known words serve the forms of them that the corpus lacks. */
const RELATED_WORTH = 0.05;

/** The words of a corpus that a shrink serves, and the parent's answers for them. */
export class Domain {
  /** The ranks of each word's nearest, then −1. */
  readonly #neighbors: Int32Array;
  /** The words that reach the minimum count, the most frequent first. */
  readonly ids: Uint32Array;

  constructor(
    readonly parent: Model,
    readonly corpus: Corpus,
    readonly minCount: number,
  ) {
    const { words, counts } = corpus;
    const all = new Uint32Array(words.size).map((_, id) => id).sort((a, b) => counts[b] - counts[a]);
    this.ids = all.filter((id) => counts[id] >= minCount);
    this.#neighbors = new Int32Array(NEIGHBORS * this.ids.length).fill(-1);
    if (this.ids.length > 0) return;
    const found = `the most frequent of its ${formatCount(words.size)} words occurs ${formatCount(counts[all[0]])} times`;
    throw new WordwellError('invalid_data', `No word of the corpus reaches --min-count ${minCount}: ${found}.`);
  }

  word(index: number): string {
    return this.corpus.words.word(this.ids[index]).toString();
  }

  neighborsOf(index: number): Int32Array {
    return this.#neighbors.subarray(NEIGHBORS * index, NEIGHBORS * (index + 1)).filter((rank) => rank >= 0);
  }

  /** Refuses a corpus of which the parent knows too little, which is mostly the wrong file, column or language. */
  async checkOverlap(least: number, job: JobOptions): Promise<void> {
    let [known, all] = [0, 0];
    await forEachPaced('Matching the corpus', this.ids.length, job, (index) => {
      const word = this.word(index);
      if (!/^\p{L}/u.test(word) || !isToken(word)) return;
      const count = this.corpus.counts[this.ids[index]];
      all += count;
      if (tokenSources(this.parent.store, word).words.length > 0) known += count;
    });
    const share = all > 0 ? known / all : 0;
    if (share >= least) return;
    const found = `${this.parent.name} knows ${formatCount(known)} of the corpus's ${formatCount(all)} words`;
    const shares = `(${(100 * share).toFixed(1)}%; at least ${Number((100 * least).toFixed(1))}% is expected)`;
    throw new WordwellError(
      'invalid_data',
      `${found} ${shares}. Check its language and column, or lower --min-overlap.`,
    );
  }

  async findNeighbors(job: JobOptions): Promise<void> {
    await this.search(this.parent, 'Finding neighbours', job, (index, ranks) => {
      this.#neighbors.set(ranks, NEIGHBORS * index);
    });
  }

  /** Asks a model for every word's nearest. */
  async search(
    model: Model,
    stage: string,
    { onProgress, signal }: JobOptions,
    visit: (index: number, ranks: number[]) => void,
  ): Promise<void> {
    const total = this.ids.length;
    for (let done = 0; done < total; done += QUERY_BATCH) {
      onProgress?.({ stage, done, total });
      const words = Array.from({ length: Math.min(QUERY_BATCH, total - done) }, (_, at) => this.word(done + at));
      const lists = await model.neighborsBatch(words, { k: NEIGHBORS, signal });
      for (const [at, list] of lists.entries()) visit(done + at, list?.map(({ rank }) => rank) ?? []);
    }
  }

  /** Adds what the words need, given the corpus's counts or those of its trial split. */
  async addNeeds(needs: Needs, counts: Float64Array, job: JobOptions): Promise<void> {
    const { ids, parent, minCount } = this;
    // Between counting each word once and counting each occurrence.
    const total = ids.reduce((sum, id) => sum + Math.sqrt(counts[id]), 0);
    const scratch = new Float32Array(parent.dimensions);
    await forEachPaced('Choosing rows', ids.length, job, (index) => {
      if (counts[ids[index]] < minCount) return;
      const share = Math.sqrt(counts[ids[index]]) / total;
      const { ranks, buckets, related } = sourcesOf(parent, this.word(index), scratch);
      const [whole, part] = [CORPUS_WORTH * share, (CORPUS_WORTH * share) / buckets.length];
      for (const rank of ranks) needs.words.add(rank, TIER.corpus, whole, whole);
      for (const bucket of buckets) needs.buckets.add(bucket, TIER.corpus, part, part);
      const spare = (RELATED_WORTH * share) / related.length;
      for (const bucket of related) needs.buckets.add(bucket, TIER.general, spare, spare);
      const each = 1 / (NEIGHBORS * ids.length);
      for (const rank of this.neighborsOf(index)) {
        needs.words.add(rank, TIER.neighbor, NEIGHBOR_WORTH * each, NEIGHBOR_WEIGHT * each);
      }
    });
  }
}

const isToken = (word: string): boolean => tokenize(word)[0] === word;

/** The rows that a word's vector rests on when it is looked up, pooled as fastText does, or pooled by default. */
function sourcesOf(
  parent: Model,
  word: string,
  scratch: Float32Array,
): { ranks: Set<number>; buckets: number[]; related: number[] } {
  const { store } = parent;
  const pooled = isToken(word) ? tokenSources(store, word) : { words: [], buckets: [] };
  const sources = { ranks: new Set<number>(), buckets: pooled.buckets, related: [] as number[] };
  const match = parent.lookup(word, scratch);
  for (const form of [Buffer.from(word), ...(match?.matched ? [match.bytes] : []), ...pooled.words]) {
    const entry = store.entry(form);
    if (entry) sources.ranks.add(entry.rank);
    const list = entry ? sources.related : sources.buckets;
    if (store.buckets) forEachNgram(form, store.buckets, (bucket) => list.push(bucket));
  }
  return sources;
}
