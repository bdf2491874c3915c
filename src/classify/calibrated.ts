import { z } from 'zod';
import { type Classification, type Classifier, type ClassifyOptions, selectionOf } from './classifier.js';
import { isUncertain } from './threshold.js';

export const CALIBRATED_VERSION = 1;

export const Calibration = z.object({ neutral: z.string(), threshold: z.number().min(0).max(1) });
export type Calibration = z.infer<typeof Calibration>;

export const CalibratedManifest = z.object({
  formatVersion: z.literal(CALIBRATED_VERSION),
  kind: z.literal('calibrated'),
  created: z.iso.datetime(),
  calibration: Calibration,
  /** The limit that an inner transformer had when its confidences were measured. */
  maxTokens: z.int().optional(),
});
export type CalibratedManifest = z.infer<typeof CalibratedManifest>;

/** Any classifier, answering with a neutral label wherever it is not confident enough. */
export class CalibratedClassifier implements Classifier {
  readonly labels: readonly string[];

  constructor(
    readonly inner: Classifier,
    readonly calibration: Calibration,
  ) {
    this.labels = [...new Set([...inner.labels, calibration.neutral])];
  }

  learnt(): Float64Array | undefined {
    return this.inner.learnt?.();
  }

  /** Probabilities are left as they were. An uncertain text gets the neutral label whatever `threshold` asks. */
  async classify(texts: readonly string[], options: ClassifyOptions = {}): Promise<Classification[]> {
    const { k, threshold } = selectionOf(options);
    const { neutral } = this.calibration;
    const results = await this.inner.classify(texts, { k: -1, signal: options.signal });
    return results.map(({ labels }): Classification => {
      const passing = labels.filter(({ probability }) => probability >= threshold);
      if (!isUncertain(labels[0], this.calibration.threshold)) return { labels: passing.slice(0, k) };
      const first = labels.find(({ label }) => label === neutral) ?? { label: neutral, probability: 0 };
      return { labels: [first, ...passing.filter((other) => other !== first)].slice(0, k), uncertain: true };
    });
  }
}
