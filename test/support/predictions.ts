import { expect } from 'vitest';
import { testApp } from './app.js';
import { expectRanking } from './expected.js';

/** Holds the route to fastText's own predictions, for a text alone and in a batch. */
export async function expectPredictions({ path, expected }) {
  const { post } = await testApp([path]);
  for (const { text, k, threshold, results } of expected.predictions) {
    const wanted = results.map(([label, probability]) => [label.replace('__label__', ''), Math.min(probability, 1)]);
    for (const texts of [[text], ['another text', text]]) {
      const { labels } = (await post('/v1/classify', { texts, k, threshold })).json().results.at(-1);
      expectRanking(labels.map(Object.values), wanted);
      expect(labels.every(({ probability }) => probability <= 1)).toBe(true);
    }
  }
}

export const hasPredictions = ({ expected }) => expected.predictions.length > 0;
