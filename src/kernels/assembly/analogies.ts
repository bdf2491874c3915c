// Vectors are packed in panels of a few, dimension by dimension, so that a product reads both sides in order.

/** Candidates are scored this many at a time: four panels of eight. */
const BLOCK: usize = 32;

/** Scales rows to length 1 and packs them in panels of `width`. */
export function pack(rows: usize, count: usize, dimensions: usize, width: usize, panels: usize): void {
  for (let index: usize = 0; index < count; index++) {
    const row = rows + index * dimensions * 4;
    let square: f64 = 0;
    for (let at: usize = 0; at < dimensions; at++) {
      const value = <f64>load<f32>(row + at * 4);
      square += value * value;
    }
    const scale: f64 = square > 0 ? 1 / sqrt(square) : 0;
    const lane = index % width;
    const to = panels + ((index - lane) * dimensions + lane) * 4;
    for (let at: usize = 0; at < dimensions; at++) {
      store<f32>(to + at * width * 4, <f32>(<f64>load<f32>(row + at * 4) * scale));
    }
  }
}

/** Multiplies terms, in panels of four, by a block of candidates: one row of `cosines` for each term. */
export function multiply(terms: usize, count: usize, candidates: usize, dimensions: usize, cosines: usize): void {
  for (let term: usize = 0; term < count; term += 4) {
    for (let first: usize = 0; first < BLOCK; first += 8) {
      let low0 = f32x4.splat(0);
      let high0 = low0;
      let low1 = low0;
      let high1 = low0;
      let low2 = low0;
      let high2 = low0;
      let low3 = low0;
      let high3 = low0;
      let left = terms + term * dimensions * 4;
      let right = candidates + first * dimensions * 4;
      for (const end = left + dimensions * 16; left < end; left += 16, right += 32) {
        const low = v128.load(right);
        const high = v128.load(right, 16);
        const term0 = v128.load32_splat(left);
        low0 = f32x4.relaxed_madd(term0, low, low0);
        high0 = f32x4.relaxed_madd(term0, high, high0);
        const term1 = v128.load32_splat(left, 4);
        low1 = f32x4.relaxed_madd(term1, low, low1);
        high1 = f32x4.relaxed_madd(term1, high, high1);
        const term2 = v128.load32_splat(left, 8);
        low2 = f32x4.relaxed_madd(term2, low, low2);
        high2 = f32x4.relaxed_madd(term2, high, high2);
        const term3 = v128.load32_splat(left, 12);
        low3 = f32x4.relaxed_madd(term3, low, low3);
        high3 = f32x4.relaxed_madd(term3, high, high3);
      }
      const to = cosines + (term * BLOCK + first) * 4;
      v128.store(to, low0);
      v128.store(to, high0, 16);
      v128.store(to, low1, 128);
      v128.store(to, high1, 144);
      v128.store(to, low2, 256);
      v128.store(to, high2, 272);
      v128.store(to, low3, 384);
      v128.store(to, high3, 400);
    }
  }
}

/**
 * Offers a block's first `size` candidates to each question, a triple of terms scored as b − a + c. Each question has
 * `k` places in `scores` and `ranks`, best first, and the last of its scores again in `floors`.
 */
export function offer(
  questions: usize,
  count: usize,
  cosines: usize,
  firstRank: usize,
  size: usize,
  k: usize,
  floors: usize,
  scores: usize,
  ranks: usize,
): void {
  for (let question: usize = 0; question < count; question++) {
    const a = cosines + <usize>load<u32>(questions + question * 12) * BLOCK * 4;
    const b = cosines + <usize>load<u32>(questions + question * 12, 4) * BLOCK * 4;
    const c = cosines + <usize>load<u32>(questions + question * 12, 8) * BLOCK * 4;
    const floor = floors + question * 4;
    let best = v128.load32_splat(floor);
    for (let at: usize = 0; at < BLOCK * 4; at += 32) {
      const low = f32x4.add(f32x4.sub(v128.load(b + at), v128.load(a + at)), v128.load(c + at));
      const high = f32x4.add(f32x4.sub(v128.load(b + at, 16), v128.load(a + at, 16)), v128.load(c + at, 16));
      best = f32x4.pmax(best, f32x4.pmax(low, high));
    }
    if (!v128.any_true(f32x4.gt(best, v128.load32_splat(floor)))) continue;
    const places = question * k * 4;
    for (let at: usize = 0; at < size; at++) {
      const score = load<f32>(b + at * 4) - load<f32>(a + at * 4) + load<f32>(c + at * 4);
      if (score > load<f32>(floor))
        store<f32>(floor, insert(scores + places, ranks + places, k, score, firstRank + at));
    }
  }
}

/** Returns the new last score. Among equals the earlier candidate stays ahead. */
function insert(scores: usize, ranks: usize, k: usize, score: f32, rank: usize): f32 {
  let at = (k - 1) * 4;
  for (; at > 0 && load<f32>(scores + at - 4) < score; at -= 4) {
    store<f32>(scores + at, load<f32>(scores + at - 4));
    store<u32>(ranks + at, load<u32>(ranks + at - 4));
  }
  store<f32>(scores + at, score);
  store<u32>(ranks + at, <u32>rank);
  return load<f32>(scores + (k - 1) * 4);
}
