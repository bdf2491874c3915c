// One row against a few directions. Nothing is fused, so the bits are the same on every machine.
// Rows are padded with zeros to whole SIMD words, and directions come in fours.

function total(lanes: v128): f32 {
  const low = f32x4.extract_lane(lanes, 0) + f32x4.extract_lane(lanes, 1);
  return low + (f32x4.extract_lane(lanes, 2) + f32x4.extract_lane(lanes, 3));
}

function plusProduct(sum: v128, factors: v128, at: usize): v128 {
  return f32x4.add(sum, f32x4.mul(factors, v128.load(at)));
}

/** Scales a row to the given length, unless it is all zeros, and returns the length it had. */
export function resize(row: usize, bytes: usize, length: f32): f32 {
  let squares = f32x4.splat(0);
  for (let at = row; at < row + bytes; at += 16) squares = inline.always(plusProduct(squares, v128.load(at), at));
  const old = sqrt<f32>(total(squares));
  const factors = f32x4.splat(old > 0 ? length / old : 0);
  for (let at = row; at < row + bytes; at += 16) v128.store(at, f32x4.mul(v128.load(at), factors));
  return old;
}

export function addScaled(sum: usize, row: usize, bytes: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(sum + at, inline.always(plusProduct(v128.load(sum + at), factors, row + at)));
  }
}

/** Writes the row's dot product with each direction to `shares`. */
export function project(row: usize, bytes: usize, directions: usize, count: usize, shares: usize): void {
  for (let first: usize = 0; first < count; first += 4) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = row, from = directions + first * bytes; at < row + bytes; at += 16, from += 16) {
      const values = v128.load(at);
      a = inline.always(plusProduct(a, values, from));
      b = inline.always(plusProduct(b, values, from + bytes));
      c = inline.always(plusProduct(c, values, from + 2 * bytes));
      d = inline.always(plusProduct(d, values, from + 3 * bytes));
    }
    store<f32>(shares + 4 * first, inline.always(total(a)));
    store<f32>(shares + 4 * first, inline.always(total(b)), 4);
    store<f32>(shares + 4 * first, inline.always(total(c)), 8);
    store<f32>(shares + 4 * first, inline.always(total(d)), 12);
  }
}

/** Takes each direction, times its share, away from the row. */
export function subtract(row: usize, bytes: usize, directions: usize, count: usize, shares: usize): void {
  for (let first: usize = 0; first < count; first += 4) {
    const a = f32x4.splat(-load<f32>(shares + 4 * first));
    const b = f32x4.splat(-load<f32>(shares + 4 * first, 4));
    const c = f32x4.splat(-load<f32>(shares + 4 * first, 8));
    const d = f32x4.splat(-load<f32>(shares + 4 * first, 12));
    for (let at = row, from = directions + first * bytes; at < row + bytes; at += 16, from += 16) {
      let values = inline.always(plusProduct(v128.load(at), a, from));
      values = inline.always(plusProduct(values, b, from + bytes));
      values = inline.always(plusProduct(values, c, from + 2 * bytes));
      v128.store(at, inline.always(plusProduct(values, d, from + 3 * bytes)));
    }
  }
}

/** Adds the row, times each share, to each of `count` sums. */
export function spread(row: usize, bytes: usize, sums: usize, count: usize, shares: usize): void {
  for (let index: usize = 0; index < count; index++) {
    addScaled(sums + index * bytes, row, bytes, load<f32>(shares + 4 * index));
  }
}

/** Adds `size` or `-size` to each of the first `dimensions` values, with signs drawn from `seed`. */
export function addSigns(row: usize, dimensions: usize, seed: u32, size: f32): void {
  const end = row + 4 * dimensions;
  const sizes = f32x4.splat(size);
  let counters = i32x4.add(i32x4.splat(seed * 0x9e3779b9), i32x4(0, 1, 2, 3));
  for (let at = row; at < end; at += 16) {
    // MurmurHash3's finaliser, whose top bit becomes the sign.
    let bits = i32x4.mul(v128.xor(counters, i32x4.shr_u(counters, 16)), i32x4.splat(0x85ebca6b));
    bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 13)), i32x4.splat(0xc2b2ae35));
    v128.store(at, f32x4.add(v128.load(at), v128.xor(sizes, v128.and(bits, i32x4.splat(0x80000000)))));
    counters = i32x4.add(counters, i32x4.splat(4));
  }
  for (let at = end; at & 15; at += 4) store<f32>(at, 0);
}
