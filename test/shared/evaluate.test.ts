import { expect, onTestFinished, test } from 'vitest';
import { openModel } from '../../src/catalog/open-model.js';
import { evaluate } from '../../src/evaluate/evaluate.js';
import { expectVector, modelsWithAnswers } from '../support/expected.js';
import { shared } from '../support/files.js';

const cases = modelsWithAnswers(shared('fixtures/public')).flatMap(({ name, path, expected }) =>
  expected.evaluations.map((answer) => ({ name, path, ...answer })),
);

test.each(cases)("gives gensim's figures for $name on $set", async ({ path, set, sections, ...answer }) => {
  const model = await openModel(path);
  onTestFinished(() => model.close());
  const { scored, results } = await evaluate([model], shared(`fixtures/public/${set}`), { gensim: true });
  const [result] = results;
  if (sections) {
    const total = { name: 'Total accuracy', scored, correct: result.correct };
    const counts = [...result.sections, total].map(({ name, scored, correct }) => [name, correct, scored - correct]);
    expect(counts).toEqual(sections);
  } else {
    const figures = [result.pearson, result.spearman, 100 * (1 - result.coverage)];
    expectVector(figures, [answer.pearson, answer.spearman, answer.oovPercent]);
  }
});
