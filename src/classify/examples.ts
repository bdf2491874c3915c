import { formatCount, quote, WordwellError } from '../errors.js';
import { displayName } from '../formats/datasets/decode.js';
import { readRecords, recordError } from '../formats/datasets/records.js';
import type { JobOptions } from '../progress.js';
import { lowerCase } from '../text/casing.js';
import { normalize } from '../text/normalize.js';
import { withoutPrefix } from './classifier.js';
import { fewNotes } from './notes.js';

/** Far more than a linear head can tell apart; a file with more most likely has the wrong column as its label. */
export const MAX_LABELS = 1000;
export const SWAPPED = 'Are the text and label columns swapped? --text-column and --label-column name them.';

export interface Example {
  readonly text: string;
  readonly label: string;
  readonly group?: string;
  readonly lang?: string;
}

export interface DataOptions extends JobOptions {
  /** What the files call each field, where that differs: `{ text: 'review' }`. */
  readonly columns?: Readonly<Partial<Record<keyof Example, string>>>;
}

export interface Examples {
  readonly examples: Example[];
  /** What was merged or left out, as whole sentences. */
  readonly notes: string[];
}

/** Reads and merges labelled files. A label that is a spelling of one in `known` becomes that one. */
export async function readExamples(
  paths: readonly string[],
  options: DataOptions = {},
  known: readonly string[] = [],
): Promise<Examples> {
  const flagFor = (field: string): string => `--${field}-column`;
  const fields = {
    required: ['text', 'label'],
    optional: ['group', 'lang'],
    columns: options.columns,
    flagFor,
  } as const;
  const examples: Example[] = [];
  const notes: string[] = [];
  const counts = new Map<string, number>();
  for (const path of paths) {
    const blank: number[] = [];
    const before = examples.length;
    for await (const { line, values, labels = [] } of readRecords(path, fields, options)) {
      const label = normalize(withoutPrefix(values.label.trim()));
      if (label === '') throw recordError(path, line, 'the label is empty. Fill it in, or remove the row.');
      if (new Set(labels).size > 1) throw recordError(path, line, `it has ${labels.length} labels. Keep one.`);
      if (counts.set(label, (counts.get(label) ?? 0) + 1).size > MAX_LABELS) {
        const problem = `there are over ${formatCount(MAX_LABELS)} different labels, which is the limit`;
        throw recordError(path, line, `${problem}. ${SWAPPED}`);
      }
      const [group, lang] = [values.group?.trim() || undefined, values.lang?.trim() || undefined];
      if (values.text.trim() === '') blank.push(line);
      else examples.push({ text: values.text, label, group, lang: lang && lowerCase(lang, 'en') });
    }
    if (examples.length === before) throw new WordwellError('invalid_data', `${displayName(path)} has no examples.`);
    if (blank.length > 0) {
      notes.push(
        `Rows with no text were left out: ${blank.length} in ${displayName(path)}, first on line ${blank[0]}.`,
      );
    }
  }

  const usual = usualSpellings(counts, known);
  const merged = [...usual].filter(([spelling, label]) => spelling !== label);
  notes.push(
    ...fewNotes(merged.map(([spelling, label]) => `The label ${quote(spelling)} was read as ${quote(label)}.`)),
  );
  return { examples: examples.map((example) => ({ ...example, label: usual.get(example.label) as string })), notes };
}

/** A label without its case and spaces. `I` may stand for `i` or for Turkish `ı`, so there are two forms. */
function foldedForms(label: string): string[] {
  return ['en', 'tr'].map((language) => lowerCase(normalize(label).replace(/[\s\p{Cf}]/gu, ''), language));
}

/** The one of `labels` that is `label` but for case and spaces. */
export function findLabel(labels: readonly string[], label: string): string | undefined {
  const forms = foldedForms(withoutPrefix(label));
  return labels.includes(label)
    ? label
    : labels.find((other) => foldedForms(other).some((form) => forms.includes(form)));
}

/** Leads from each spelling to the known one, or else to the most frequent. */
function usualSpellings(counts: ReadonlyMap<string, number>, known: readonly string[]): Map<string, string> {
  const byForm = new Map(known.toReversed().flatMap((label) => foldedForms(label).map((form) => [form, label])));
  const usual = new Map<string, string>();
  for (const [spelling] of [...counts].sort((a, b) => b[1] - a[1])) {
    const forms = foldedForms(spelling);
    const label = known.includes(spelling) ? spelling : (byForm.get(forms[0]) ?? byForm.get(forms[1]) ?? spelling);
    for (const form of forms) if (!byForm.has(form)) byForm.set(form, label);
    usual.set(spelling, label);
  }
  return usual;
}
