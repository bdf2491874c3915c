import { WordwellError } from '../../errors.js';
import { type Embedder, type Embeddings, type EmbedOptions, embeddingAt } from '../embedder.js';
import type { Transformer } from './transformer.js';

/** Text vectors from a transformer, scaled to unit length. */
export class Encoder implements Embedder {
  readonly dimensions: number;
  readonly fingerprint: string;
  readonly language = undefined;
  readonly #transformer: Transformer;

  constructor(transformer: Transformer) {
    this.#transformer = transformer;
    this.dimensions = transformer.shape.width;
    this.fingerprint = transformer.content.fingerprint;
  }

  async embed(texts: readonly string[], { pooling = 'default', signal }: EmbedOptions = {}): Promise<Embeddings> {
    if (pooling !== 'default') {
      throw new WordwellError('unsupported', `A transformer has no ${pooling} pooling. Leave the pooling out.`);
    }
    const { rows, tokens } = await this.#transformer.run(texts, signal);
    const embeddings: Embeddings = { vectors: rows, tokens, empty: [] };
    for (const [index, text] of texts.entries()) {
      const vector = embeddingAt(embeddings, index);
      const norm = text.trim() === '' ? 0 : Math.hypot(...vector);
      if (norm === 0) embeddings.empty.push(index);
      for (let at = 0; at < vector.length; at++) vector[at] = norm === 0 ? 0 : vector[at] / norm;
    }
    return embeddings;
  }
}
