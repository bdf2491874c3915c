// biome-ignore-all lint/style/useConst: train/shared-kernel.ts sets the exported variables.
// A word's vector is a weighted sum of input rows: see train/input-rows.ts.
import { gather, scatter, TERM_BYTES } from './terms';

export let rowBytes: usize = 0;
export let terms: usize = 0;
/** Where each word's terms start, and then where the last word's end. */
export let termStarts: usize = 0;

function termsOf(word: u32): usize {
  return terms + TERM_BYTES * load<u32>(termStarts + 4 * word);
}

export function composeWord(word: u32, into: usize): void {
  gather(into, termsOf(word), termsOf(word + 1), rowBytes);
}

export function moveWord(word: u32, step: usize): void {
  scatter(step, termsOf(word), termsOf(word + 1), rowBytes);
}
