import { listNames, quote, WordwellError } from '../errors.js';
import type { Calibration } from './calibrated.js';
import { type Classifier, withoutPrefix } from './classifier.js';
import { answersTo, readExamplesFor } from './evaluate.js';
import { type DataOptions, findLabel } from './examples.js';
import { notesOnLearnt } from './learnt.js';
import { type Scores, scoreAnswers } from './scores.js';
import { crossValidate } from './threshold.js';

const LEAST_FOLDS = 3;

export interface CalibrationReport extends Calibration {
  readonly folds: number;
  readonly before: Scores;
  /** Each row is scored under a threshold that was chosen without its fold. */
  readonly after: Scores;
  readonly notes: string[];
}

/** Finds the confidence below which `neutral` is the better answer. It need not be one of the classifier's labels. */
export async function findCalibration(
  classifier: Classifier,
  data: string | readonly string[],
  options: DataOptions & { readonly neutral: string },
): Promise<CalibrationReport> {
  const neutral = findLabel(classifier.labels, options.neutral) ?? withoutPrefix(options.neutral.trim());
  const { examples, notes } = await readExamplesFor([...classifier.labels, neutral], data, options);
  const found = [...new Set(examples.map(({ label }) => label))];
  if (!found.includes(neutral) || found.length < 2) {
    const needed = `Calibrating needs rows labelled ${quote(neutral)} and rows of other classes`;
    throw new WordwellError('invalid_data', `${needed}. The labels found are: ${listNames(found)}.`);
  }
  const answers = await answersTo(classifier, examples, options);
  const judged = examples.map((example, index) => ({ example, answer: answers[index] }));
  const { threshold, folds, answers: calibrated } = crossValidate(judged, neutral);
  if (folds < LEAST_FOLDS) {
    const problem = `The rows fall in ${folds} of 10 folds, and cross-validation needs ${LEAST_FOLDS}`;
    throw new WordwellError('invalid_data', `${problem}. Add rows, or use smaller groups.`);
  }
  const plain = answers.map((answer) => answer?.label);
  const [before, after] = [scoreAnswers(examples, plain), scoreAnswers(examples, calibrated)];
  notes.push(...notesOnLearnt(classifier, examples));
  const helps = after.macroF1 > before.macroF1;
  if (!helps) notes.push('No threshold did better in cross-validation, so it is 0 and the answers stay as they were.');
  return { neutral, threshold: helps ? threshold : 0, folds, before, after, notes };
}
