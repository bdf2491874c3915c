// Weighted sums of rows. A term is a row's address and then its weight.
// Both loops take one cache line of every row before the next, so that the misses of all the rows overlap.
import { madd } from './lanes';

export const TERM_BYTES: usize = 8;

/** Writes the weighted sum of the terms' rows. */
export function gather(into: usize, terms: usize, end: usize, bytes: usize): void {
  let at: usize = 0;
  for (; at + 64 <= bytes; at += 64) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let term = terms; term < end; term += TERM_BYTES) {
      const row = load<usize>(term) + at;
      const weight = v128.load32_splat(term, 4);
      a = inline.always(madd(v128.load(row), weight, a));
      b = inline.always(madd(v128.load(row, 16), weight, b));
      c = inline.always(madd(v128.load(row, 32), weight, c));
      d = inline.always(madd(v128.load(row, 48), weight, d));
    }
    v128.store(into + at, a);
    v128.store(into + at, b, 16);
    v128.store(into + at, c, 32);
    v128.store(into + at, d, 48);
  }
  for (; at < bytes; at += 16) {
    let a = f32x4.splat(0);
    for (let term = terms; term < end; term += TERM_BYTES) {
      a = inline.always(madd(v128.load(load<usize>(term) + at), v128.load32_splat(term, 4), a));
    }
    v128.store(into + at, a);
  }
}

/** Adds a step to each term's row, in full whatever its weight, as word2vec and fastText do. */
export function scatter(step: usize, terms: usize, end: usize, bytes: usize): void {
  let at: usize = 0;
  for (; at + 64 <= bytes; at += 64) {
    const a = v128.load(step + at);
    const b = v128.load(step + at, 16);
    const c = v128.load(step + at, 32);
    const d = v128.load(step + at, 48);
    for (let term = terms; term < end; term += TERM_BYTES) {
      const row = load<usize>(term) + at;
      v128.store(row, f32x4.add(v128.load(row), a));
      v128.store(row, f32x4.add(v128.load(row, 16), b), 16);
      v128.store(row, f32x4.add(v128.load(row, 32), c), 32);
      v128.store(row, f32x4.add(v128.load(row, 48), d), 48);
    }
  }
  for (; at < bytes; at += 16) {
    const a = v128.load(step + at);
    for (let term = terms; term < end; term += TERM_BYTES) {
      const row = load<usize>(term) + at;
      v128.store(row, f32x4.add(v128.load(row), a));
    }
  }
}

/** WebAssembly has no prefetch, but a load that may trap is never optimised away, even if nothing uses it. */
export function prefetch(row: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 64) load<u8>(row + at);
  load<u8>(row + bytes - 1);
}
