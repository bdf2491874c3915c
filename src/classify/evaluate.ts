import { listNames, WordwellError } from '../errors.js';
import type { JobOptions } from '../progress.js';
import { textBatches } from './batches.js';
import type { Classifier, ScoredLabel } from './classifier.js';
import { type DataOptions, type Example, type Examples, readExamples } from './examples.js';
import { notesOnLearnt } from './learnt.js';
import { type Scores, scoreAnswers } from './scores.js';

export interface Evaluation extends Scores {
  readonly notes: string[];
}

/** Scores a classifier on every row of some labelled files. */
export async function evaluateClassifier(
  classifier: Classifier,
  data: string | readonly string[],
  options: DataOptions = {},
): Promise<Evaluation> {
  const { examples, notes } = await readExamplesFor(classifier.labels, data, options);
  return {
    ...(await scoreOn(classifier, examples, options)),
    notes: [...notes, ...notesOnLearnt(classifier, examples)],
  };
}

/** Reads examples in a classifier's own spelling of the labels. */
export async function readExamplesFor(
  labels: readonly string[],
  data: string | readonly string[],
  options: DataOptions,
): Promise<Examples> {
  const { examples, notes } = await readExamples([data].flat(), options, labels);
  const found = [...new Set(examples.map(({ label }) => label))];
  const foreign = found.filter((label) => !labels.includes(label));
  if (foreign.length === found.length) {
    const both = `The data's labels are ${listNames(found)} and the classifier's ${listNames(labels)}`;
    throw new WordwellError('invalid_data', `${both}, so no answer could be right. Rename the labels in the data.`);
  }
  if (foreign.length > 0) notes.push(`The classifier never answers ${listNames(foreign)}, so those rows are wrong.`);
  return { examples, notes };
}

export async function scoreOn(classifier: Classifier, examples: readonly Example[], job: JobOptions): Promise<Scores> {
  const answers = await answersTo(classifier, examples, job);
  return scoreAnswers(
    examples,
    answers.map((answer) => answer?.label),
  );
}

export async function answersTo(
  classifier: Classifier,
  examples: readonly Example[],
  job: JobOptions,
): Promise<(ScoredLabel | undefined)[]> {
  const answers: (ScoredLabel | undefined)[] = [];
  for await (const { texts } of textBatches(examples, 'Classifying', job)) {
    for (const { labels } of await classifier.classify(texts, { signal: job.signal })) answers.push(labels[0]);
  }
  return answers;
}
