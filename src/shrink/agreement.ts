import { bytesOf } from '../formats/codecs/float32.js';
import { cosine } from '../model/cosine.js';
import { embeddingAt, type Pooling } from '../model/embedder.js';
import type { Word } from '../model/match.js';
import type { Model } from '../model/model.js';
import { StaticEmbedder } from '../model/text-embedder.js';
import type { JobOptions } from '../progress.js';
import type { Agreement } from '../store/fidelity.js';
import { NEIGHBORS } from './domain.js';
import { forEachPaced } from './pace.js';
import type { Child } from './write-plan.js';

export const MEASURING = 'Measuring fidelity';

type Cosines = Agreement['wordCosine'];

/** What two models are compared on. */
export interface Probe {
  readonly words: readonly Word[];
  readonly texts?: readonly string[];
  /** How many of the words to compare neighbours for. */
  readonly queries?: number;
}

/** Compares answers where the parent has one. A word or text that the child has none for scores a cosine of 0. */
export async function measureAgreement(parent: Model, child: Child, probe: Probe, job: JobOptions): Promise<Agreement> {
  const { words, texts = [], queries = 0 } = probe;
  const [theirs, ours] = [new Float32Array(parent.dimensions), new Float32Array(parent.dimensions)];
  const cosines: number[] = [];
  let [covered, identical] = [0, 0];
  await forEachPaced(MEASURING, words.length, job, (at) => {
    if (!parent.lookup(words[at], theirs)) return;
    const found = child.model.lookup(words[at], ours) !== undefined;
    covered += Number(found);
    identical += Number(found && isSame(theirs, ours));
    cosines.push(found ? closeness(theirs, ours) : 0);
  });
  return {
    words: cosines.length,
    coverage: share(covered, cosines.length),
    identical: share(identical, cosines.length),
    wordCosine: summary(cosines),
    neighborOverlap: queries > 0 ? await overlap(parent, child, words.slice(0, queries), job) : undefined,
    texts: texts.length,
    sentenceCosine: await sentenceCosines(parent, child.model, texts, 'default', job),
    fasttextSentenceCosine: await sentenceCosines(parent, child.model, texts, 'fasttext', job),
  };
}

/** Of nothing, nothing was lost. */
export const share = (part: number, whole: number): number => (whole > 0 ? part / whole : 1);

const isSame = (a: Float32Array, b: Float32Array): boolean => Buffer.compare(bytesOf(a), bytesOf(b)) === 0;

const closeness = (a: Float32Array, b: Float32Array): number => (isSame(a, b) ? 1 : cosine(a, b));

function summary(cosines: readonly number[]): Cosines {
  const sum = cosines.reduce((total, value) => total + value, 0);
  return { mean: share(sum, cosines.length), worst: cosines.reduce((least, value) => Math.min(least, value), 1) };
}

async function overlap(parent: Model, child: Child, words: readonly Word[], { signal }: JobOptions): Promise<number> {
  const theirs = await parent.neighborsBatch(words, { k: NEIGHBORS, signal });
  const ours = await child.model.neighborsBatch(words, { k: NEIGHBORS, signal });
  let [found, all] = [0, 0];
  for (const [at, list] of theirs.entries()) {
    const ranks = new Set(ours[at]?.map(({ rank }) => child.parentRanks[rank]));
    all += list?.length ?? 0;
    found += list?.filter(({ rank }) => ranks.has(rank)).length ?? 0;
  }
  return share(found, all);
}

async function sentenceCosines(
  parent: Model,
  child: Model,
  texts: readonly string[],
  pooling: Pooling,
  { signal }: JobOptions,
): Promise<Cosines | undefined> {
  if (texts.length === 0) return undefined;
  const theirs = await StaticEmbedder.of(parent.store).embed(texts, { pooling, signal });
  const ours = await StaticEmbedder.of(child.store).embed(texts, { pooling, signal });
  const empty = new Set(theirs.empty);
  const usable = [...texts.keys()].filter((at) => !empty.has(at));
  return summary(usable.map((at) => closeness(embeddingAt(theirs, at), embeddingAt(ours, at))));
}
