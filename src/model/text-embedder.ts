import { quote, WordwellError } from '../errors.js';
import { Pacer } from '../kernels/pacer.js';
import type { Store } from '../store/store.js';
import { type Embedder, type Embeddings, type EmbedOptions, POOLINGS, type Pooling } from './embedder.js';
import { SentencePooler } from './text-fasttext.js';
import { FeaturePooler } from './text-features.js';
import { PART_LENGTH, type Pooler, poolNow } from './text-pooler.js';
import { WeightedPooler } from './text-weighted.js';

const embedders = new WeakMap<Store, StaticEmbedder>();

/** Text vectors pooled from a store's word vectors. */
export class StaticEmbedder implements Embedder {
  readonly dimensions: number;
  readonly fingerprint: string;
  readonly language: string | undefined;
  readonly #store: Store;
  #weighted?: Pooler;
  #fasttext?: Pooler;

  /** A store has one embedder, so that all its users share one cache. */
  static of(store: Store): StaticEmbedder {
    const embedder = embedders.get(store) ?? new StaticEmbedder(store);
    embedders.set(store, embedder);
    return embedder;
  }

  private constructor(store: Store) {
    this.#store = store;
    this.dimensions = store.manifest.dimensions;
    this.fingerprint = store.manifest.fingerprint;
    this.language = store.manifest.facts.language;
  }

  /** Writes one text's vector to `into` at once. Returns false, and writes zeros, if it has nothing usable. */
  embedInto(text: string, into: Float32Array, pooling?: Pooling): boolean {
    const pooler = this.#pooler(pooling);
    const usable = poolNow(pooler, text);
    into.set(pooler.text.sum);
    return usable;
  }

  embedNow(text: string, pooling?: Pooling): Embeddings {
    // Not zeroed, and cut from Node's pool: a buffer of its own would cost more than the pooling.
    const { buffer, byteOffset } = Buffer.allocUnsafe(4 * this.dimensions);
    const vectors = new Float32Array(buffer, byteOffset, this.dimensions);
    const empty = this.embedInto(text, vectors, pooling) ? [] : [0];
    return { vectors, tokens: Uint32Array.of(this.#pooler(pooling).text.tokens), empty };
  }

  async embed(texts: readonly string[], { pooling, signal }: EmbedOptions = {}): Promise<Embeddings> {
    const pooler = this.#pooler(pooling);
    const sum = pooler.text;
    const vectors = new Float32Array(texts.length * this.dimensions);
    const tokens = new Uint32Array(texts.length);
    const empty: number[] = [];
    const pacer = new Pacer(signal);

    signal?.throwIfAborted();
    for (let index = 0, unclocked = 0; index < texts.length; index++) {
      sum.reset();
      for (const _ of pooler.add(texts[index]) ?? []) {
        if (!pacer.due) continue;
        const resume = sum.suspend();
        await pacer.pause();
        resume();
      }
      if (!pooler.finish()) empty.push(index);
      vectors.set(sum.sum, index * this.dimensions);
      tokens[index] = sum.tokens;
      // Reading the clock costs as much as a word, so it is read once for each part's worth of text.
      unclocked += texts[index].length + 16;
      if (unclocked < PART_LENGTH) continue;
      unclocked = 0;
      if (pacer.due) await pacer.pause();
    }
    return { vectors, tokens, empty };
  }

  #pooler(pooling: Pooling = 'default'): Pooler {
    const store = this.#store;
    if (pooling === 'default') {
      this.#weighted ??= new WeightedPooler(store);
      return this.#weighted;
    }
    if (pooling === 'fasttext') {
      this.#fasttext ??= store.manifest.supervised ? new FeaturePooler(store) : new SentencePooler(store);
      return this.#fasttext;
    }
    throw new WordwellError('invalid_request', `There is no pooling ${quote(pooling)}. Use ${POOLINGS.join(' or ')}.`);
  }
}
