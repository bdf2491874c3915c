// Shares bytes among rows. At a price for a byte, each row takes the precision that loses least with that price counted
// in, or is dropped; the lowest price at which they all fit gives the least loss for that size.
import type { RowNeeds } from './needs.js';

/** Among the members of a codec, this stands for a row that is not kept. */
export const DROPPED = 255;
export const EXACT = 0;

const [LOWEST_PRICE, HIGHEST_PRICE] = [1e-24, 1e4];
const BISECTIONS = 28;

/** One table's rows, and what it costs to keep them. */
export interface Offer {
  readonly needs: RowNeeds;
  /** Rows of this tier and above are kept exact, at any price. */
  readonly exactTier: number;
  /** For each member of the codec. */
  readonly bytes: readonly number[];
  readonly errors: readonly number[];
  /** What a row takes besides, at any precision. */
  extraBytes(row: number): number;
}

export interface Choice {
  /** Each row's member of the codec, or `DROPPED`. */
  readonly members: Uint8Array;
  readonly rows: number;
  readonly bytes: number;
}

/** The best choice for each table within `room` bytes in all, or else the smallest. */
export function allocateBytes(offers: readonly Offer[], room: number): Choice[] {
  const markets = offers.map((offer) => new Market(offer));
  let [low, high] = [LOWEST_PRICE, HIGHEST_PRICE];
  for (let round = 0; round < BISECTIONS && room > 0; round++) {
    const price = Math.sqrt(low * high);
    if (markets.reduce((sum, market) => sum + market.bytesAt(price), 0) > room) low = price;
    else high = price;
  }
  return markets.map((market) => market.choiceAt(high));
}

class Market {
  readonly #offer: Offer;
  /** The rows that anything is asked of. */
  readonly #rows: Uint32Array;
  readonly #extraBytes: Float32Array;
  /** The members worth having, from the smallest to the exact. */
  readonly #rungs: number[] = [];
  /** The weight, over the price, from which the next rung is better. */
  readonly #thresholds: number[] = [];

  constructor(offer: Offer) {
    const { needs, exactTier, bytes, errors } = offer;
    this.#offer = offer;
    const rows = new Uint32Array(needs.tiers.length);
    let count = 0;
    for (let row = 0; row < rows.length; row++) {
      if (needs.worth[row] > 0 || needs.tiers[row] >= exactTier) rows[count++] = row;
    }
    this.#rows = rows.subarray(0, count);
    this.#extraBytes = new Float32Array(count).map((_, at) => offer.extraBytes(rows[at]));

    // The lower convex hull of error against size.
    const slope = (from: number, to: number): number => (bytes[to] - bytes[from]) / (errors[from] - errors[to]);
    for (const member of [...bytes.keys()].sort((a, b) => bytes[a] - bytes[b] || errors[a] - errors[b])) {
      const rungs = this.#rungs;
      if (rungs.length > 0 && errors[member] >= errors[rungs[rungs.length - 1]]) continue;
      while (rungs.length > 1 && slope(rungs[rungs.length - 1], member) <= this.#thresholds[rungs.length - 2]) {
        rungs.pop();
        this.#thresholds.pop();
      }
      if (rungs.length > 0) this.#thresholds.push(slope(rungs[rungs.length - 1], member));
      rungs.push(member);
    }
    this.#thresholds.push(Number.POSITIVE_INFINITY);
  }

  bytesAt(price: number, members?: Uint8Array): number {
    const { needs, exactTier, bytes, errors } = this.#offer;
    const { tiers, worth, weight } = needs;
    const [rows, rungs, thresholds, extraBytes] = [this.#rows, this.#rungs, this.#thresholds, this.#extraBytes];
    let total = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      let member = EXACT;
      if (tiers[row] < exactTier) {
        if (worth[row] <= price * bytes[rungs[0]]) continue;
        let rung = 0;
        while (weight[row] > price * thresholds[rung]) rung++;
        member = rungs[rung];
        if (worth[row] - weight[row] * errors[member] <= price * (bytes[member] + extraBytes[at])) continue;
      }
      total += bytes[member] + extraBytes[at];
      if (members) members[row] = member;
    }
    return total;
  }

  choiceAt(price: number): Choice {
    const members = new Uint8Array(this.#offer.needs.tiers.length).fill(DROPPED);
    const bytes = this.bytesAt(price, members);
    return { members, bytes, rows: this.#rows.reduce((count, row) => count + Number(members[row] !== DROPPED), 0) };
  }
}

/** The rows that a choice keeps, ascending. */
export function keptRows({ members, rows }: Choice): Uint32Array {
  const kept = new Uint32Array(rows);
  for (let row = 0, count = 0; count < rows; row++) if (members[row] !== DROPPED) kept[count++] = row;
  return kept;
}
