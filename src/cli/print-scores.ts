// The reports of `wordwell classifier`.
import type { CalibrationReport } from '../classify/calibrate.js';
import { fewNotes } from '../classify/notes.js';
import type { Scores } from '../classify/scores.js';
import type { TrainingReport } from '../classify/train.js';
import { formatCount, quote } from '../errors.js';
import { printable, printTable } from './print.js';

/** Beyond this the matrix is wider than any terminal. */
const MAX_MATRIX_LABELS = 40;

const fixed = (value: number): string => value.toFixed(3);
const say = (line: string): void => console.log(printable(line));

function printBlock(rows: (string | number)[][]): void {
  console.log();
  printTable(rows);
}

export function printScores(title: string, scores: Scores): void {
  const { macroF1, accuracy, rows, byClass, byLanguage, confusion, unanswered } = scores;
  const missing = unanswered > 0 ? `, of which ${formatCount(unanswered)} got no answer` : '';
  say(`${title} ${fixed(macroF1)} and accuracy ${fixed(accuracy)} on ${formatCount(rows)} rows${missing}.`);
  printBlock([
    ['class', 'precision', 'recall', 'F1', 'rows'],
    ...confusion.labels.map((label) => {
      const { precision, recall, f1, support } = byClass[label];
      return [label, ...[precision, recall, f1].map((value) => (support > 0 ? fixed(value) : '-')), support];
    }),
  ]);
  const languages = Object.entries(byLanguage).map(([lang, of]) => [
    lang,
    fixed(of.macroF1),
    fixed(of.accuracy),
    of.rows,
  ]);
  if (languages.length > 0) printBlock([['language', 'macro-F1', 'accuracy', 'rows'], ...languages]);

  const { labels, matrix } = confusion;
  const numbered = labels.join('  ').length > 70;
  if (labels.length > MAX_MATRIX_LABELS) {
    printNotes(['The confusion matrix is too wide to show; --json has it.']);
    return;
  }
  printBlock([
    ['true \\ answered', ...labels.map((label, index) => (numbered ? index + 1 : label))],
    ...labels.map((label, index) => [numbered ? `${index + 1} ${label}` : label, ...matrix[index]]),
  ]);
}

export function printNotes(notes: readonly string[]): void {
  if (notes.length > 0) console.log();
  for (const note of notes) say(note);
}

export function printTraining(report: TrainingReport, { output, model }: { output: string; model?: string }): void {
  const { rows, settings, validation, test, leakage, smallClasses } = report;
  const [train, held, tested] = [rows.train, rows.validation, rows.test].map(formatCount);
  say(`Rows: ${train} for training, ${held} for validation, ${tested} for testing.`);
  if (!validation) say('With no validation rows, the last epoch was kept.');
  else
    say(
      `Kept epoch ${settings.bestEpoch} of ${settings.epochs}, with validation macro-F1 ${fixed(validation.macroF1)}.`,
    );
  if (test) printScores('Test macro-F1', test);
  else say('With no test rows, there is no score.');

  const notes = fewNotes(
    smallClasses.map(({ label, missingFrom }) => {
      return `The class ${quote(label)} is too small to reach every split: ${missingFrom.join(' and ')} got none of it.`;
    }),
  );
  if (leakage.texts > 0) {
    notes.push(
      `Texts repeated across groups: ${formatCount(leakage.texts)}, such as ${quote(leakage.examples[0])}.`,
      `${formatCount(leakage.acrossSplits)} of them would leak across splits, so ${formatCount(leakage.droppedRows)} rows were left out.`,
    );
  }
  printNotes([...notes, ...report.notes]);
  printNotes([`Saved. To serve it: wordwell serve ${output} ${model ?? ''}`.trimEnd()]);
}

export function printCalibration(
  { neutral, threshold, folds, before, after, notes }: CalibrationReport,
  output: string,
): void {
  if (threshold > 0) say(`Below a confidence of ${fixed(threshold)}, ${output} answers ${quote(neutral)}.`);
  say(`Cross-validated on ${formatCount(before.rows)} rows in ${folds} folds:`);
  const both = (label: string, of: (scores: Scores) => number): string[] => [
    label,
    fixed(of(before)),
    fixed(of(after)),
  ];
  const present = after.confusion.labels.filter((label) => after.byClass[label].support > 0);
  printBlock([
    ['', 'before', 'after'],
    both('macro-F1', ({ macroF1 }) => macroF1),
    both('accuracy', ({ accuracy }) => accuracy),
    ...present.map((label) => both(`F1 of ${label}`, ({ byClass }) => byClass[label].f1)),
    ...Object.keys(before.byLanguage).map((lang) =>
      both(`macro-F1 in ${lang}`, ({ byLanguage }) => byLanguage[lang].macroF1),
    ),
  ]);
  printNotes(notes);
}
