// Turns small rows back into floats. Sums are taken in integers, so every machine gives the same bits.

/** The halves must be finite. */
export function widenFloat16(into: usize, halves: usize, count: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  const mask = i32x4.splat(0x8fffe000);
  const rebias = i32x4.splat((127 + 112) << 23); // 2^112: the gap between the two exponent biases.
  for (let at: usize = 0; at < count; at += 4) {
    const bits = v128.and(i32x4.shl(v128.load16x4_s(halves + 2 * at), 13), mask);
    v128.store(into + 4 * at, f32x4.mul(f32x4.mul(bits, rebias), factors));
  }
}

export function widenInt8(into: usize, bytes: usize, count: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < count; at += 8) {
    const values = v128.load8x8_s(bytes + at);
    storeScaled(into + 4 * at, i32x4.extend_low_i16x8_s(values), factors);
    storeScaled(into + 4 * at + 16, i32x4.extend_high_i16x8_s(values), factors);
  }
}

function storeScaled(at: usize, values: v128, factors: v128): void {
  v128.store(at, f32x4.mul(f32x4.convert_i32x4_s(values), factors));
}

/** Lays the centroids that the codes pick end to end. A part is its codebook's address and its width, both u32. */
export function gatherCentroids(into: usize, codes: usize, parts: usize, count: usize): void {
  for (const end = codes + count; codes < end; codes++, parts += 8) {
    const width = <usize>load<u32>(parts, 4);
    const centroid = <usize>load<u32>(parts) + width * load<u8>(codes);
    v128.store(into, v128.load8x8_s(centroid));
    v128.store(into, v128.load8x8_s(centroid + 8), 16);
    into += 2 * width;
  }
}

/** Multiplies the first `count` int16 weights by a `PairedMatrix`, and writes the floats times `factor`. */
export function combine(
  into: usize,
  weights: usize,
  count: usize,
  matrix: usize,
  blockBytes: usize,
  columns: usize,
  factor: f32,
): void {
  const factors = f32x4.splat(factor);
  const end = weights + 2 * count;
  store<i16>(end, 0);
  for (const last = into + 4 * columns; into < last; into += 64, matrix += blockBytes) {
    let a = i32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = weights, from = matrix; at < end; at += 4, from += 64) {
      const pair = v128.load32_splat(at);
      a = i32x4.add(a, i32x4.dot_i16x8_s(pair, v128.load(from)));
      b = i32x4.add(b, i32x4.dot_i16x8_s(pair, v128.load(from, 16)));
      c = i32x4.add(c, i32x4.dot_i16x8_s(pair, v128.load(from, 32)));
      d = i32x4.add(d, i32x4.dot_i16x8_s(pair, v128.load(from, 48)));
    }
    storeScaled(into, a, factors);
    storeScaled(into + 16, b, factors);
    storeScaled(into + 32, c, factors);
    storeScaled(into + 48, d, factors);
  }
}
