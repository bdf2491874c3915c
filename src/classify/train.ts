import { formatCount, listNames, quote, WordwellError } from '../errors.js';
import type { Embedder } from '../model/embedder.js';
import { CLASS_WEIGHTINGS, type ClassWeighting } from './class-weights.js';
import { scoreOn } from './evaluate.js';
import { type DataOptions, type Example, readExamples, SWAPPED } from './examples.js';
import { fitHead } from './fit.js';
import { Head, type HeadWeights } from './head.js';
import { hashTexts } from './learnt.js';
import { fewNotes } from './notes.js';
import type { Scores } from './scores.js';
import { type Leakage, SPLITS, type SplitName, splitExamples } from './split.js';
import { buildTrainingSet } from './training-set.js';

const EPOCHS = 12;
/** In fewer rows than this, a label for each may only be a first try. */
const FEW_ROWS = 20;

export interface HeadOptions extends DataOptions {
  readonly epochs?: number;
  readonly classWeights?: ClassWeighting;
}

export interface TrainingReport {
  readonly labels: readonly string[];
  readonly rows: Record<SplitName, number>;
  readonly leakage: Leakage;
  /** Each class that is too small to reach every split, with the splits that lack it. */
  readonly smallClasses: { readonly label: string; readonly missingFrom: SplitName[] }[];
  readonly settings: { classWeights: ClassWeighting; epochs: number; bestEpoch: number; vectorWeight?: number };
  /** Null if no row fell in that split. */
  readonly validation: { readonly macroF1: number; readonly byEpoch: number[] } | null;
  readonly test: Scores | null;
  readonly notes: string[];
}

/** Trains a head on labelled files. The test rows are used for nothing but the report. */
export async function trainHead(
  paths: readonly string[],
  embedder: Embedder | undefined,
  options: HeadOptions = {},
): Promise<{ head: HeadWeights; report: TrainingReport }> {
  const { epochs = EPOCHS, classWeights = 'sqrt' } = options;
  if (!Number.isInteger(epochs) || epochs < 1 || !CLASS_WEIGHTINGS.includes(classWeights)) {
    const weightings = CLASS_WEIGHTINGS.join(', ');
    throw new WordwellError('invalid_request', `Give at least 1 epoch, and class weights out of ${weightings}.`);
  }
  const { examples, notes } = await readExamples(paths, options);
  const labels = labelsOf(examples);
  if (labels.size < 2) {
    const only = `all ${formatCount(examples.length)} rows are labelled ${listNames([...labels])}`;
    throw new WordwellError('invalid_data', `There is 1 class: ${only}. A classifier needs at least 2.`);
  }
  requireLabelColumn(examples, labels.size);
  const { leakage, ...splits } = splitExamples(examples);
  requireClasses(splits.train, examples);

  const set = await buildTrainingSet(splits.train, splits.validation, embedder, options);
  const { head, epoch, vectorWeight, history } = await fitHead(set, { ...options, epochs, classWeights });
  const test = splits.test.length > 0 ? await scoreOn(new Head(head, () => embedder), splits.test, options) : null;

  const present = SPLITS.map((name) => labelsOf(splits[name]));
  const smallClasses = [...labels]
    .sort()
    .map((label) => ({ label, missingFrom: SPLITS.filter((_, index) => !present[index].has(label)) }))
    .filter(({ missingFrom }) => missingFrom.length > 0);
  const unlearnt = smallClasses.filter(({ missingFrom }) => missingFrom.includes('train'));
  const noteOf = ({ label }: { label: string }): string =>
    `No row of ${quote(label)} fell in the training split, so the classifier never answers it.`;
  notes.push(...fewNotes(unlearnt.map(noteOf)));
  const report: TrainingReport = {
    labels: head.labels,
    rows: { train: splits.train.length, validation: splits.validation.length, test: splits.test.length },
    leakage,
    smallClasses,
    settings: { classWeights, epochs, bestEpoch: epoch, ...(embedder && { vectorWeight }) },
    validation: history.length > 0 ? { macroF1: history[epoch - 1], byEpoch: history } : null,
    test,
    notes,
  };
  return { head: { ...head, learnt: () => hashTexts([...splits.train, ...splits.validation]) }, report };
}

const labelsOf = (examples: readonly Example[]): Set<string> => new Set(examples.map(({ label }) => label));

/** Real labels repeat, and are fewer than the texts. */
function requireLabelColumn(examples: readonly Example[], labels: number): void {
  const texts = new Set(examples.map(({ text }) => text)).size;
  if (examples.length < FEW_ROWS || (labels <= 2 * texts && labels <= 0.9 * examples.length)) return;
  const counts = `${formatCount(labels)} different labels, such as ${quote(examples[0].label)}`;
  const problem = `The ${formatCount(examples.length)} rows have ${counts}, for ${formatCount(texts)} different texts`;
  throw new WordwellError('invalid_data', `${problem}. ${SWAPPED}`);
}

function requireClasses(train: readonly Example[], examples: readonly Example[]): void {
  const { size } = labelsOf(train);
  if (size >= 2) return;
  const rows = `${formatCount(train.length)} of the ${formatCount(examples.length)} rows`;
  const problem = `The training split got ${rows}, in ${size} ${size === 1 ? 'class' : 'classes'}, and needs 2`;
  throw new WordwellError('invalid_data', `${problem}. Rows are split by group, so add rows or use smaller groups.`);
}
