import type { Classifier } from '../classify/classifier.js';
import { FastTextClassifier } from '../classify/fasttext.js';
import type { Embedder } from '../model/embedder.js';
import { Model } from '../model/model.js';
import { StaticEmbedder } from '../model/text-embedder.js';
import type { JobOptions } from '../progress.js';
import { describeStore, type ModelInfo } from '../store/describe.js';
import { Store } from '../store/store.js';

/** What a model can be asked. Each kind of model has some of these. */
export interface Abilities {
  readonly words: Model;
  readonly embedder: Embedder;
  readonly classifier: Classifier;
}

/** For the error that a model without the ability gives. */
export const ABILITY_NAMES: Readonly<Record<keyof Abilities, string>> = {
  words: 'give word vectors',
  embedder: 'embed texts',
  classifier: 'classify texts',
};

/** A loaded model of any kind. */
export interface Served extends Partial<Abilities> {
  readonly name: string;
  readonly fingerprint: string;
  readonly info: ModelInfo;
  /** Checks every byte, which also brings the model into the page cache. */
  verify(options?: JobOptions): Promise<void>;
  close(): Promise<void>;
}

/** Opens a folder as the kind of model that it holds. */
export async function openServed(folder: string, name: string): Promise<Served> {
  const store = Store.open(folder);
  const model = new Model(store, name);
  return {
    name,
    fingerprint: model.fingerprint,
    info: describeStore(store.manifest),
    words: model,
    embedder: StaticEmbedder.of(store),
    classifier: store.manifest.supervised && new FastTextClassifier(store, store.manifest.supervised),
    verify: (options) => store.verify(options),
    close: () => model.close(),
  };
}
