export interface Ranking {
  readonly ids: number[];
  readonly scores: number[];
}

/** Keeps the k highest scores, in a heap with the worst on top. Of equal scores, the lower id wins. */
export class TopK {
  readonly #ids: number[] = [];
  readonly #scores: number[] = [];

  constructor(
    readonly k: number,
    /** Lower scores are ignored. */
    readonly least = Number.NEGATIVE_INFINITY,
  ) {}

  /** No lower score can get in. */
  get threshold(): number {
    return this.#ids.length < this.k ? this.least : this.#scores[0];
  }

  offer(id: number, score: number): void {
    if (score < this.least) return;
    if (this.#ids.length < this.k) this.#rise(id, score);
    else if (this.#isWorse(0, id, score)) this.#sink(id, score, this.k);
  }

  /** Ends the contest. The best comes first. */
  finish(): Ranking {
    const [ids, scores] = [this.#ids, this.#scores];
    for (let last = ids.length - 1; last > 0; last--) {
      const id = ids[last];
      const score = scores[last];
      this.#set(last, ids[0], scores[0]);
      this.#sink(id, score, last);
    }
    return { ids, scores };
  }

  #rise(id: number, score: number): void {
    let at = this.#ids.length;
    for (let parent = (at - 1) >> 1; at > 0 && !this.#isWorse(parent, id, score); parent = (at - 1) >> 1) {
      this.#set(at, this.#ids[parent], this.#scores[parent]);
      at = parent;
    }
    this.#set(at, id, score);
  }

  /** Replaces the top of the first `size` entries. */
  #sink(id: number, score: number, size: number): void {
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && this.#isWorse(child + 1, this.#ids[child], this.#scores[child])) child++;
      if (!this.#isWorse(child, id, score)) break;
      this.#set(at, this.#ids[child], this.#scores[child]);
    }
    this.#set(at, id, score);
  }

  #isWorse(at: number, id: number, score: number): boolean {
    return this.#scores[at] < score || (this.#scores[at] === score && this.#ids[at] > id);
  }

  #set(at: number, id: number, score: number): void {
    this.#ids[at] = id;
    this.#scores[at] = score;
  }
}
