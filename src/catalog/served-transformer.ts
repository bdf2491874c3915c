import { SequenceClassifier } from '../classify/sequence-classifier.js';
import { Encoder } from '../model/transformer/encoder.js';
import { Transformer } from '../model/transformer/transformer.js';
import type { Served, ServedOptions } from './served.js';

/** Serves an ONNX model as a classifier if it scores labels, and else as an encoder. */
export async function openTransformer(folder: string, name: string, options: ServedOptions): Promise<Served> {
  const transformer = await Transformer.open(folder, options);
  const { content, shape, layout } = transformer;
  const classifier = shape.classifies ? new SequenceClassifier(transformer) : undefined;
  const embedder = shape.classifies ? undefined : new Encoder(transformer);
  return {
    name,
    fingerprint: content.fingerprint,
    info: {
      kind: classifier ? 'classifier' : 'encoder',
      ...content,
      format: 'onnx',
      architecture: layout.architecture,
      language: null,
      dimensions: embedder?.dimensions,
      labels: classifier && [...classifier.labels],
      maxTokens: layout.maxTokens,
    },
    classifier,
    embedder,
    verify: () => transformer.verify(),
    close: () => transformer.close(),
  };
}
