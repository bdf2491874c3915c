import type { Store } from '../store/store.js';
import type { Composer } from '../subwords/compose.js';
import { composerOf } from './composer.js';
import { addText, type Pooler } from './text-pooler.js';
import { type Learner, TextSum } from './text-sum.js';

/** fastText's sentence vector for an unsupervised model, bit for bit: the mean of the words' unit vectors. */
export class SentencePooler implements Pooler, Learner {
  readonly text: TextSum;
  readonly #store: Store;
  readonly #compose: Composer;

  constructor(store: Store) {
    this.#store = store;
    this.#compose = composerOf(store);
    this.text = new TextSum(store.manifest.dimensions, this);
  }

  add(text: string): Iterable<void> | undefined {
    return addText(this.text, text, true);
  }

  finish(): boolean {
    return this.text.average();
  }

  addPiece(word: string): number {
    this.text.addWord(word);
    return 1;
  }

  fillRow(word: string): boolean {
    const { row, pool } = this.text;
    const bytes = Buffer.from(word);
    const norm = this.#store.vector(bytes, row) || this.#compose(bytes, row) ? pool.norm(row.byteOffset) : 0;
    if (norm > 0) this.text.scale(row, 1 / norm);
    return norm > 0;
  }
}
