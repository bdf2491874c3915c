import { listNames, quote } from '../errors.js';
import { foldName } from '../formats/datasets/fields.js';
import type { Pacer } from '../kernels/pacer.js';
import { stylesShownBy } from './cells.js';
import type { Reader } from './database.js';
import { type Condition, refusal } from './filter.js';
import { columnKeys, DELETED, hasColumn, type Rows, readColumn } from './segment.js';
import type { Segment } from './state.js';

/** With these values, & and | are three-valued logic: a doubt counts only if the other conditions leave it open. */
const [NO, UNSURE, YES] = [0, 1, 3];

type Part = Segment & Rows;

/** Applies a filter to the segments of one snapshot. */
export class Matcher {
  readonly #styles = new Map<string, Set<string>>();
  #keys?: string[];

  constructor(
    readonly reader: Reader,
    readonly segments: readonly Part[],
    readonly pacer: Pacer,
  ) {}

  /** Refuses a key that no document has, if one has it in another case or `strict` is set. */
  async checkKeys(condition: Condition, strict = false): Promise<void> {
    if (!('key' in condition)) {
      for (const part of condition.parts) await this.checkKeys(part, strict);
      return;
    }
    const { key } = condition;
    if (this.pacer.due) await this.pacer.pause();
    if (this.segments.length === 0 || this.#isUsed(key)) return;
    this.#keys ??= [...new Set(this.segments.flatMap((segment) => columnKeys(this.reader, segment)))];
    const meant = this.#keys.find((other) => foldName(other) === foldName(key) && this.#isUsed(other));
    if (meant === undefined && !strict) return;
    const guess = meant === undefined ? '' : ` Did you mean ${quote(meant)}?`;
    const keys = listNames(this.#keys.filter((other) => this.#isUsed(other)));
    throw refusal(`no document has the key ${quote(key)}.${guess} The keys are: ${keys}`);
  }

  /** 0 for each row for which the condition fails. Throws rather than guess what a document's value means. */
  async match(condition: Condition, segment: Part): Promise<Uint8Array> {
    const doubts = new Map<number, string>();
    const matches = await this.#match(condition, segment, doubts);
    for (const [row, doubt] of doubts) {
      if (matches[row] === UNSURE && segment.lengths[row] !== DELETED) throw refusal(doubt);
    }
    return matches;
  }

  async #match(condition: Condition, segment: Part, doubts: Map<number, string>): Promise<Uint8Array> {
    const { rows } = segment;
    if ('key' in condition) {
      if (this.pacer.due) await this.pacer.pause();
      const { key, test, negated } = condition;
      const [passed, failed] = negated ? [NO, YES] : [YES, NO];
      const matches = new Uint8Array(rows).fill(failed);
      const [values, rowsOf] = readColumn(this.reader, segment, key) ?? [[], []];
      for (let at = 0; at < values.length; at++) {
        let verdict = test(values[at]);
        if (typeof verdict === 'string') verdict = test(values[at], await this.#stylesOf(key));
        if (verdict === false) continue;
        for (const row of rowsOf[at]) {
          if (verdict === true) matches[row] = passed;
          else if (matches[row] === failed) {
            matches[row] = UNSURE;
            doubts.set(row, `in ${quote(key)}, ${verdict}`);
          }
        }
      }
      return matches;
    }
    const { every, parts } = condition;
    let matches: Uint8Array | undefined;
    for (const part of parts) {
      const own = await this.#match(part, segment, doubts);
      if (!matches) matches = own;
      else
        for (let row = 0; row < rows; row++) matches[row] = every ? matches[row] & own[row] : matches[row] | own[row];
    }
    return matches ?? new Uint8Array(rows).fill(every ? YES : NO);
  }

  /** From every segment and no deleted row, so that the answer does not depend on how the documents were written. */
  async #stylesOf(key: string): Promise<Set<string>> {
    const known = this.#styles.get(key);
    if (known) return known;
    const styles = new Set<string>();
    for (const segment of this.segments) {
      if (this.pacer.due) await this.pacer.pause();
      for (const value of this.#liveValues(segment, key)) {
        if (typeof value === 'string') for (const style of stylesShownBy(value)) styles.add(style);
      }
    }
    this.#styles.set(key, styles);
    return styles;
  }

  #isUsed(key: string): boolean {
    return this.segments.some((segment) =>
      segment.live === segment.rows ? hasColumn(this.reader, segment, key) : this.#liveValues(segment, key).length > 0,
    );
  }

  #liveValues(segment: Part, key: string): unknown[] {
    const [values, rowsOf] = readColumn(this.reader, segment, key) ?? [[], []];
    return values.filter((_, at) => rowsOf[at].some((row) => segment.lengths[row] !== DELETED));
  }
}
