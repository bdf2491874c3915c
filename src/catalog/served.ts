import type { Classifier } from '../classify/classifier.js';
import { FastTextClassifier } from '../classify/fasttext.js';
import type { BaseModel } from '../classify/head-store.js';
import type { Embedder } from '../model/embedder.js';
import { Model } from '../model/model.js';
import { StaticEmbedder } from '../model/text-embedder.js';
import type { TransformerOptions } from '../model/transformer/transformer.js';
import type { JobOptions } from '../progress.js';
import { describeStore, type ModelInfo } from '../store/describe.js';
import { Store } from '../store/store.js';
import { kindOf } from './kinds.js';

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

export interface ServedOptions extends TransformerOptions {
  /** Offers a head the model that it was trained on, or the one now in its place, which the head then refuses. */
  readonly findBase?: (base: BaseModel) => Served | undefined | Promise<Served | undefined>;
}

/** Opens a folder as the kind of model that it holds. */
export async function openServed(folder: string, name: string, options: ServedOptions = {}): Promise<Served> {
  const kind = kindOf(folder);
  if (kind === 'words') return openStore(folder, name);
  if (kind === 'transformer') return (await import('./served-transformer.js')).openTransformer(folder, name, options);
  const { openCalibrated, openHead } = await import('./served-classifier.js');
  return kind === 'head' ? openHead(folder, name, options) : openCalibrated(folder, name, options, openServed);
}

function openStore(folder: string, name: string): Served {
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
