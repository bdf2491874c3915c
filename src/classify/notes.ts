import { formatCount } from '../errors.js';

const MAX_NOTES = 5;

/** Cuts short a list with a note for each class. */
export function fewNotes(notes: string[]): string[] {
  if (notes.length <= MAX_NOTES + 1) return notes;
  return [...notes.slice(0, MAX_NOTES), `The same goes for ${formatCount(notes.length - MAX_NOTES)} more labels.`];
}
