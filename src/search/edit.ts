import { Coder } from './codes.js';
import { type Database, FORMAT_VERSION, numberKey, parseRecord, Reader, textKey } from './database.js';
import { nextMerge, segmentRuns } from './merge-policy.js';
import {
  DELETED,
  lastAtMost,
  liveNumbers,
  type NumberedDocument,
  type PutPart,
  type Rows,
  readRows,
  writeLengths,
  writeSegment,
} from './segment.js';
import type { CollectionState, Segment } from './state.js';

/** Numbers only rise, so these keys always go last, and appending fills each page. */
const APPEND = { append: true };

/** The changes of one write transaction to one collection. */
export class Edit {
  readonly reader: Reader;
  readonly #tables: Database['tables'];
  /** The segments that have lost rows. */
  readonly #thinned = new Map<Segment, Rows>();
  readonly #putPart: PutPart = (key, value) => this.#tables.segments.putSync(key, value);
  #nextNumber: number;

  constructor(database: Database) {
    this.reader = new Reader(database);
    this.#tables = database.tables;
    this.#nextNumber = this.reader.json('settings', textKey('nextNumber')) ?? 1;
  }

  takeNumber(): number {
    return this.#nextNumber++;
  }

  /** Returns whether the document was there. */
  remove(state: CollectionState, id: string): boolean {
    const number = this.reader.numberOf(state, id);
    if (number === undefined) return false;
    const { segments } = state;
    const segment = segments[lastAtMost(segments.length, (at) => segments[at].first, number)];
    const rows = this.#rowsOf(segment);
    const row = lastAtMost(segment.rows, (at) => rows.numbers[at], number);
    segment.live--;
    segment.words -= rows.lengths[row];
    rows.lengths[row] = DELETED;
    this.#thinned.set(segment, rows);
    this.#tables.ids.removeSync(numberKey(state.id, textKey(id)));
    this.#removeDocument(number);
    return true;
  }

  /** Stores a document whose id is free. It is found only once it has been given to `index`. */
  store(state: CollectionState, id: string, record: string, vector: Float32Array): number {
    const number = this.takeNumber();
    const key = numberKey(number);
    this.#tables.ids.putSync(numberKey(state.id, textKey(id)), key);
    this.#tables.documents.putSync(key, Buffer.from(record), APPEND);
    this.#tables.vectors.putSync(key, Coder.of(state.model.dimensions).unitBytes(vector), APPEND);
    return number;
  }

  index(state: CollectionState, documents: readonly NumberedDocument[]): void {
    for (const run of segmentRuns(documents, ({ characters }) => characters)) {
      state.segments.push(writeSegment(this.takeNumber(), run, state, this.reader, this.#putPart));
    }
  }

  /** Tidies the segments and writes the state. */
  save(state: CollectionState): void {
    for (const segment of state.segments) if (segment.live === 0) this.#removeSegment(segment);
    state.segments = state.segments.filter(({ live }) => live > 0);
    for (let run = nextMerge(state.segments, state.edition); run; run = nextMerge(state.segments, state.edition)) {
      this.#merge(state, ...run);
    }
    for (const [{ id }, { lengths }] of this.#thinned) writeLengths(id, lengths, this.#putPart);
    this.#putJson('collections', state.name, state);
    this.#putJson('settings', 'nextNumber', this.#nextNumber);
    this.#putJson('settings', 'formatVersion', FORMAT_VERSION);
  }

  drop(state: CollectionState): void {
    for (const segment of state.segments) {
      for (const number of liveNumbers(this.#rowsOf(segment))) this.#removeDocument(number);
      this.#removeSegment(segment);
    }
    this.#removeUnder('ids', state.id);
    this.#tables.collections.removeSync(textKey(state.name));
  }

  #merge(state: CollectionState, start: number, end: number): void {
    const old = state.segments.slice(start, end);
    const numbers = old.flatMap((segment) => liveNumbers(this.#rowsOf(segment)));
    const documents = numbers.map((number) => {
      const record = this.reader.record(number);
      return { number, document: parseRecord(record), characters: record.length };
    });
    for (const segment of old) this.#removeSegment(segment);
    const merged = writeSegment(this.takeNumber(), documents, state, this.reader, this.#putPart);
    state.segments.splice(start, end - start, merged);
  }

  #rowsOf(segment: Segment): Rows {
    return this.#thinned.get(segment) ?? readRows(this.reader, segment);
  }

  #removeDocument(number: number): void {
    this.#tables.documents.removeSync(numberKey(number));
    this.#tables.vectors.removeSync(numberKey(number));
  }

  #removeSegment(segment: Segment): void {
    this.#thinned.delete(segment);
    this.#removeUnder('segments', segment.id);
  }

  /** Removes the keys that start with a number. */
  #removeUnder(name: 'ids' | 'segments', number: number): void {
    const table = this.#tables[name];
    const range = { start: numberKey(number), end: numberKey(number + 1), limit: 4096 };
    for (let keys = [...table.getKeys(range)]; keys.length > 0; keys = [...table.getKeys(range)]) {
      for (const key of keys) table.removeSync(key);
    }
  }

  #putJson(table: 'collections' | 'settings', name: string, value: unknown): void {
    this.#tables[table].putSync(textKey(name), Buffer.from(JSON.stringify(value)));
  }
}
