import type { Example } from './examples.js';

export interface ClassScore {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  /** How many examples have this label. */
  readonly support: number;
}

export interface Summary {
  readonly rows: number;
  /** The mean F1 of the classes that have an example. */
  readonly macroF1: number;
  readonly accuracy: number;
}

export interface Scores extends Summary {
  readonly byClass: Record<string, ClassScore>;
  /** Empty if no example has a `lang`. Those without one count as `unknown`. */
  readonly byLanguage: Record<string, Summary>;
  /** A row for each true label and a column for each answer. */
  readonly confusion: { readonly labels: string[]; readonly matrix: number[][] };
  /** Texts that got no label. They count as wrong, and are in no column of the matrix. */
  readonly unanswered: number;
}

/** Counts answers by class, which is all that F1 needs. Classes are numbers here; -1 is no answer. */
export class Tally {
  readonly #support: Uint32Array;
  readonly #answered: Uint32Array;
  readonly #right: Uint32Array;

  constructor(classes: number) {
    this.#support = new Uint32Array(classes);
    this.#answered = new Uint32Array(classes);
    this.#right = new Uint32Array(classes);
  }

  /** A count of -1 takes an answer back. */
  add(truth: number, answer: number, count = 1): void {
    this.#support[truth] += count;
    if (answer >= 0) this.#answered[answer] += count;
    if (answer === truth) this.#right[truth] += count;
  }

  scoreOf(index: number): ClassScore {
    const [support, answered, right] = [this.#support[index], this.#answered[index], this.#right[index]];
    const f1 = (2 * right) / (support + answered || 1);
    return { precision: right / (answered || 1), recall: right / (support || 1), f1, support };
  }

  get summary(): Summary {
    let [rows, right, present, f1] = [0, 0, 0, 0];
    for (const [index, support] of this.#support.entries()) {
      if (support === 0) continue;
      rows += support;
      right += this.#right[index];
      present++;
      f1 += this.scoreOf(index).f1;
    }
    return { rows, macroF1: f1 / (present || 1), accuracy: right / (rows || 1) };
  }
}

/** The labels that occur, sorted, and each one's number. */
export function numberLabels(found: Iterable<string | undefined>): Map<string, number> {
  const labels = [...new Set(found)].filter((label) => label !== undefined);
  return new Map(labels.sort().map((label, index) => [label, index]));
}

export function scoreAnswers(examples: readonly Example[], answers: readonly (string | undefined)[]): Scores {
  const numbers = numberLabels([...examples.map(({ label }) => label), ...answers]);
  const labels = [...numbers.keys()];
  const matrix = labels.map(() => labels.map(() => 0));
  const all = new Tally(labels.length);
  const languages = new Map<string, Tally>();
  const hasLanguages = examples.some(({ lang }) => lang !== undefined);
  for (const [index, { label, lang = 'unknown' }] of examples.entries()) {
    const [truth, answer] = [label, answers[index]].map((name) => numbers.get(name as string) ?? -1);
    all.add(truth, answer);
    if (answer >= 0) matrix[truth][answer]++;
    if (hasLanguages && !languages.has(lang)) languages.set(lang, new Tally(labels.length));
    languages.get(lang)?.add(truth, answer);
  }
  return {
    ...all.summary,
    byClass: Object.fromEntries(labels.map((label, index) => [label, all.scoreOf(index)])),
    byLanguage: Object.fromEntries(
      [...languages.keys()].sort().map((lang) => [lang, (languages.get(lang) as Tally).summary]),
    ),
    confusion: { labels, matrix },
    unanswered: answers.filter((answer) => answer === undefined).length,
  };
}
