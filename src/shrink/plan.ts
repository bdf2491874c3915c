import type { RowCodec } from '../formats/codecs/row-codec.js';
import type { Store } from '../store/store.js';
import { allocateBytes, type Choice, type Offer } from './allocate.js';
import type { Ladder } from './ladder.js';
import { type Needs, type Tables, TIER } from './needs.js';
import type { Refit } from './refit.js';
import { bucketBytes, emptyStoreBytes, indexBytes, indexBytesPerWord, spellingBytes, wordBytes } from './sizes.js';

/** Which of the parent's rows a shrunk model keeps, and how. */
export interface Plan extends Tables<Choice> {
  /** Without one, rows are copied in the parent's encoding. */
  readonly ladder?: Ladder;
  readonly refit?: Refit;
  /** Rows of this tier and above are exact. */
  readonly exactTier: number;
  /** Whether the neighbour index is stored. */
  readonly index: boolean;
}

/** What the parent's rows would cost and lose. With `index`, a word pays for its part in that too. */
export function offersOf(
  parent: Store,
  needs: Needs,
  exactTier: number,
  index: boolean,
  ladder?: Ladder,
): Tables<Offer> {
  const rowBytes = ladder?.codec.members.map((member) => 1 + member.rowBytes) ?? [copiedRowBytes(parent)];
  const { offsets } = parent.vocabulary;
  const indexShare = index ? indexBytesPerWord(parent.manifest.dimensions) : 0;
  return {
    words: {
      needs: needs.words,
      exactTier,
      bytes: rowBytes.map(wordBytes),
      errors: ladder?.errors.words ?? [0],
      extraBytes: (rank) => spellingBytes(offsets[rank + 1] - offsets[rank]) + indexShare,
    },
    buckets: {
      needs: needs.buckets,
      exactTier,
      bytes: rowBytes.map((bytes) => bucketBytes(bytes, codecOf(parent, { ladder }))),
      errors: ladder?.errors.buckets ?? [0],
      extraBytes: () => 0,
    },
  };
}

/** A mean, since the rows of a shrunk parent differ. */
function copiedRowBytes(parent: Store): number {
  const { wordRow, vocabulary } = parent.rows();
  const lengths = Array.from({ length: 100 }, (_, at) => wordRow(Math.floor((at * vocabulary.size) / 100)).length);
  return lengths.reduce((sum, length) => sum + length) / lengths.length;
}

/** Keeps the rows of a tier and above as they are, and no others. */
export function copyPlan(parent: Store, needs: Needs, exactTier: number, index: boolean): Plan {
  const offers = offersOf(parent, needs, exactTier, false);
  const [words, buckets] = allocateBytes([offers.words, offers.buckets], 0);
  return { words, buckets, exactTier, index };
}

/** Forgets the buckets that have no row in the parent, which a corpus's words may still name. */
export function dropMissingBuckets(parent: Store, { buckets }: Needs): void {
  const kept = parent.rows().subwords?.kept;
  for (let bucket = 0, next = 0; kept && bucket < buckets.tiers.length; bucket++) {
    if (kept[next] === bucket) next++;
    else [buckets.tiers[bucket], buckets.worth[bucket]] = [TIER.none, 0];
  }
}

export function codecOf(parent: Store, { ladder }: Pick<Plan, 'ladder'>): RowCodec {
  return ladder?.codec ?? parent.codec;
}

/** The bytes that do not depend on which rows are kept. */
export function fixedBytes(parent: Store, codec: RowCodec): number {
  return emptyStoreBytes(parent.manifest, codec) + codec.parameters.length;
}

/** A little over the size on disk. */
export function plannedBytes(parent: Store, plan: Plan): number {
  const index = plan.index ? indexBytes(plan.words.rows, parent.manifest.dimensions) : 0;
  return Math.ceil(fixedBytes(parent, codecOf(parent, plan)) + plan.words.bytes + plan.buckets.bytes + index);
}
