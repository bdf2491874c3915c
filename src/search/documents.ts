import { formatCount, quote, WordwellError } from '../errors.js';
import { Pacer } from '../kernels/pacer.js';
import type { NewDocument } from './types.js';

export const MAX_DOCUMENT_CHARACTERS = 16_000_000;
/** Short enough for a URL, whatever the characters. */
const MAX_ID_BYTES = 4096;
const MAX_METADATA_DEPTH = 32;
/** Each key becomes a column of the filter index, and each item of a list an entry in one. */
const MAX_METADATA_KEYS = 1000;
const MAX_METADATA_VALUES = 10_000;
/** From here on, JSON writes a number with an exponent, and nobody expects all its digits back. */
const EXPONENT_FORM = 1e21;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** What is wrong with an id or a collection's name, if anything. */
export function problemWithName(name: unknown): string | undefined {
  if (typeof name !== 'string') return 'is not a string';
  if (name === '') return 'is empty';
  if (/\p{Cs}/u.test(name)) return 'holds half of a surrogate pair, which no URL can carry';
  const bytes = Buffer.byteLength(name);
  if (bytes <= MAX_ID_BYTES) return undefined;
  return `has ${formatCount(bytes)} bytes, and the limit is ${formatCount(MAX_ID_BYTES)}`;
}

function problemWithMetadata(metadata: unknown): string | undefined {
  if (!isObject(metadata)) return 'is not an object';
  const { length } = Object.keys(metadata);
  if (length <= MAX_METADATA_KEYS) return problemWithValue(metadata, 1, { values: 0 });
  return `has ${formatCount(length)} keys, and the limit is ${formatCount(MAX_METADATA_KEYS)}`;
}

function problemWithValue(value: unknown, depth: number, seen: { values: number }): string | undefined {
  if (typeof value === 'bigint' || (typeof value === 'number' && !isExact(value))) {
    return 'holds a number that cannot be kept exactly. Put it in quotes';
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth > MAX_METADATA_DEPTH) return `is nested more than ${MAX_METADATA_DEPTH} deep`;
  seen.values += (Array.isArray(value) ? value : Object.keys(value)).length;
  if (seen.values > MAX_METADATA_VALUES) return `has over ${formatCount(MAX_METADATA_VALUES)} values in all`;
  for (const inner of Object.values(value)) {
    const problem = problemWithValue(inner, depth + 1, seen);
    if (problem) return problem;
  }
  return undefined;
}

function isExact(value: number): boolean {
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER || (Math.abs(value) >= EXPONENT_FORM && Number.isFinite(value));
}

/** Checks a document and gives its stored form. `refuse` makes the error, which says where the document came from. */
export function toRecord(document: NewDocument, refuse: (problem: string) => Error): string {
  if (!isObject(document)) throw refuse('this is not an object with an id and a text.');
  const { id, text } = document;
  const metadata = document.metadata ?? {};
  const idProblem = problemWithName(id);
  if (idProblem) throw refuse(`the id ${idProblem}.`);
  if (typeof text !== 'string') throw refuse('the text is not a string.');
  const metadataProblem = problemWithMetadata(metadata);
  if (metadataProblem) throw refuse(`the metadata ${metadataProblem}.`);
  const record = JSON.stringify([id, text, metadata]);
  if (record.length <= MAX_DOCUMENT_CHARACTERS) return record;
  const sizes = `${formatCount(record.length)} characters, and the limit is ${formatCount(MAX_DOCUMENT_CHARACTERS)}`;
  throw refuse(`the document has ${sizes}. Split it into passages.`);
}

/** Checks a batch. An id that is there twice is refused, since one of its documents would be lost. */
export async function toRecords(documents: readonly NewDocument[], signal?: AbortSignal): Promise<string[]> {
  const pacer = new Pacer(signal);
  const places = new Map<string, number>();
  const records: string[] = [];
  const refuse = (problem: string): Error =>
    new WordwellError('invalid_request', `documents.${records.length}: ${problem} Nothing was written.`);
  for (const document of documents) {
    if (pacer.due) await pacer.pause();
    const record = toRecord(document, refuse);
    const { id } = document;
    if (places.has(id)) throw refuse(`the id ${quote(id)} is also that of documents.${places.get(id)}.`);
    places.set(id, records.length);
    records.push(record);
  }
  return records;
}
