import { Pacer } from '../kernels/pacer.js';
import { seededRandom } from '../kernels/random.js';
import type { JobOptions } from '../progress.js';
import type { Corpus } from './corpus.js';
import { Row, type RunReader, RunWriter } from './count-rows.js';
import { randomOrder } from './epochs.js';
import { SpillFile } from './spill-file.js';
import { LINE_BREAK } from './token-counter.js';

/** A group is a word, this many of its contexts, and their counts as float32, which are 0 in spare places. */
export const GROUP_CONTEXTS = 8;
export const GROUP_LENGTH = 1 + 2 * GROUP_CONTEXTS;

/** Groups are shuffled this many at a time; training then takes blocks of them in random order. */
const MAX_SHUFFLED_GROUPS = 1 << 19;

export interface CountOptions extends JobOptions {
  readonly window: number;
  /** Bytes, besides a few numbers for each word. */
  readonly memory: number;
  readonly seed: number;
}

/**
 * Counts how often each two words share a window, a pair at distance d counting 1 / d, and writes the counts as
 * shuffled groups. The corpus is taken in segments that fit in memory; all but the last spill their rows to disk, and
 * those are merged into the last one's rows as they are made.
 */
export function countCooccurrences(corpus: Corpus, groups: SpillFile, options: CountOptions): Promise<void> {
  const { window, memory, onProgress, signal } = options;
  const words = corpus.vocabulary.size;
  const total = corpus.ids.size / 4;
  // Half of the memory holds a segment, at eight bytes a token; the shuffle and the runs' buffers share the rest.
  const segmentLength = Math.min(Math.floor(memory / 16), total);
  const readPairs = Math.ceil(memory / 32 / Math.ceil(total / segmentLength));
  const pacer = new Pacer(signal);
  const segment = new Segment(segmentLength, words, window);
  const row = new Row(words);
  const writer = new GroupWriter(groups, options);

  return SpillFile.during(async (spill) => {
    const runs: RunReader[] = [];
    for (let start = 0, done = 0; start < total; start += segmentLength) {
      const isLast = start + segmentLength >= total;
      const run = new RunWriter(spill);
      segment.load(corpus.ids, start);
      for (let word = 0; word < words; word++) {
        done += segment.addContexts(word, row);
        if (isLast) for (const earlier of runs) earlier.addRow(word, row);
        if (row.size > 0) (isLast ? writer : run).takeRow(word, row);
        row.size = 0;
        if (!pacer.due) continue;
        onProgress?.({ stage: 'Counting pairs', done, total });
        await pacer.pause();
      }
      runs.push(run.finish(readPairs));
    }
    writer.flush();
  }, groups.folder);
}

/** A stretch of the corpus, with an index from each word to its places. */
class Segment {
  /** With a window's width of the text on either side. */
  readonly #ids: Int32Array;
  readonly #places: Uint32Array;
  readonly #starts: Uint32Array;
  readonly #weights: Float64Array;

  constructor(length: number, words: number, window: number) {
    this.#ids = new Int32Array(length + 2 * window);
    this.#places = new Uint32Array(length);
    this.#starts = new Uint32Array(words + 2);
    this.#weights = Float64Array.from({ length: window }, (_, gap) => 1 / (gap + 1));
  }

  load(file: SpillFile, start: number): void {
    const [ids, starts, window] = [this.#ids.fill(LINE_BREAK), this.#starts.fill(0), this.#weights.length];
    const first = start - window;
    file.read(4 * Math.max(first, 0), ids.subarray(Math.max(-first, 0), file.size / 4 - first));
    // A counting sort, whose second pass leaves each word's start at `starts[word]`.
    const end = ids.length - window;
    for (let at = window; at < end; at++) if (ids[at] !== LINE_BREAK) starts[ids[at] + 2]++;
    for (let word = 2; word < starts.length; word++) starts[word] += starts[word - 1];
    for (let at = window; at < end; at++) if (ids[at] !== LINE_BREAK) this.#places[starts[ids[at] + 1]++] = at;
  }

  /** Returns how many tokens of the word there are. */
  addContexts(word: number, row: Row): number {
    const ids = this.#ids;
    const weights = this.#weights;
    for (let at = this.#starts[word]; at < this.#starts[word + 1]; at++) {
      for (let side = -1; side <= 1; side += 2) {
        let place = this.#places[at] + side;
        for (let gap = 0; gap < weights.length && ids[place] !== LINE_BREAK; gap++, place += side) {
          row.add(ids[place], weights[gap]);
        }
      }
    }
    return this.#starts[word + 1] - this.#starts[word];
  }
}

class GroupWriter {
  readonly #ids: Int32Array;
  readonly #counts: Float32Array;
  readonly #random: () => number;
  #groups = 0;

  constructor(
    readonly file: SpillFile,
    { memory, seed }: CountOptions,
  ) {
    this.#ids = new Int32Array(GROUP_LENGTH * Math.min(MAX_SHUFFLED_GROUPS, Math.floor(memory / 16 / GROUP_LENGTH)));
    this.#counts = new Float32Array(this.#ids.buffer);
    this.#random = seededRandom(seed);
  }

  /** Deals the row out like cards, because the contexts met first are the frequent ones. */
  takeRow(word: number, row: Row): void {
    const groups = Math.ceil(row.size / GROUP_CONTEXTS);
    for (let group = 0; group < groups; group++) {
      if (this.#groups * GROUP_LENGTH === this.#ids.length) this.flush();
      const start = this.#groups++ * GROUP_LENGTH;
      this.#ids[start] = word;
      for (let place = 1, at = group; place <= GROUP_CONTEXTS; place++, at += groups) {
        const context = row.contexts[at < row.size ? at : group];
        this.#ids[start + place] = context;
        this.#counts[start + place + GROUP_CONTEXTS] = row.take(context);
      }
    }
  }

  flush(): void {
    const order = randomOrder(this.#groups, this.#random);
    const chunk = new Int32Array(GROUP_LENGTH * 1024);
    for (let done = 0; done < order.length; ) {
      let length = 0;
      for (; length < chunk.length && done < order.length; done++) {
        for (let at = 0; at < GROUP_LENGTH; at++) chunk[length++] = this.#ids[order[done] * GROUP_LENGTH + at];
      }
      this.file.append(chunk.subarray(0, length));
    }
    this.#groups = 0;
  }
}
