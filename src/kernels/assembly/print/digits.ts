// Finds, four values at a time, the shortest decimal digits that parse back to the same float32 bits.
//
// All floats of one binary exponent lie the same gap apart. Each exponent gets the fewest decimal places whose step
// is finer than that gap, so rounding to them is always safe, and at most one shorter decimal can be near enough.

/** For each exponent: 10 to the number of places, and half the gap, in steps. Zero reads the last entry. */
const TABLE = memory.data(16 * 256, 16);
// Constants are loaded, because V8 would build a literal anew in each round of a loop.
/** Adding the first leaves the nearest whole number in a double's low bits, without a conversion's range checks. */
const DOUBLES = memory.data<f64>([4503599627370496, 0.1, 10]);
const WORDS = memory.data<i32>([99999999, 100000000, 109951163, 10000]);
const SHORTS = memory.data<i16>([3, 5243, 100, 103, 2559]);

/** The exponent that sets a value's places. A power of two takes the one below, whose gap is the narrower. */
export function exponentOf(bits: u32): u32 {
  return ((bits - 1) >> 23) & 0xff;
}

export function placesOf(exponent: i32): i32 {
  return (((150 - max(exponent, 1)) * 78913) >> 18) + 1;
}

export function prepare(): void {
  for (let exponent = 0; exponent < 255; exponent++) {
    let scale = 1e-32;
    for (let places = -32; places < placesOf(exponent); places++) scale *= 10;
    store<f64>(TABLE + 16 * exponent, scale);
    store<f64>(TABLE + 16 * exponent, reinterpret<f64>(u64(873 + max(exponent, 1)) << 52) * scale * 0.4999, 8);
  }
}

/** Two values' digits, in lanes 0 and 2. */
function roundPair(values: usize): v128 {
  const first = v128.load(TABLE + 16 * inline.always(exponentOf(load<u32>(values))));
  const second = v128.load(TABLE + 16 * inline.always(exponentOf(load<u32>(values, 4))));
  const rounder = v128.load64_splat(DOUBLES);
  const magnitudes = f64x2.abs(f64x2.promote_low_f32x4(v128.load64_zero(values)));
  const scaled = f64x2.mul(magnitudes, f64x2.shuffle(first, second, 0, 2));
  const tenths = f64x2.sub(f64x2.add(f64x2.mul(scaled, v128.load64_splat(DOUBLES, 8)), rounder), rounder);
  const shorter = f64x2.mul(tenths, v128.load64_splat(DOUBLES, 16));
  const fits = f64x2.lt(f64x2.abs(f64x2.sub(shorter, scaled)), f64x2.shuffle(first, second, 1, 3));
  return f64x2.add(v128.relaxed_laneselect<i64>(shorter, scaled, fits), rounder);
}

/** Numbers below 100, as two bytes each. */
function spreadTwos(twos: v128): v128 {
  const tens = i16x8.shr_u(i16x8.mul(twos, v128.load16_splat(SHORTS, 6)), 10);
  return i16x8.sub(i16x8.shl(twos, 8), i16x8.mul(tens, v128.load16_splat(SHORTS, 8)));
}

/** Writes each of four values' last eight digits to `into`, one a byte, and −1 to `ninths` if a 1 goes before them. */
export function findDigits(values: usize, into: usize, ninths: usize): void {
  const digits = i32x4.shuffle(inline.always(roundPair(values)), inline.always(roundPair(values + 8)), 0, 2, 4, 6);
  const ninth = i32x4.gt_s(digits, v128.load32_splat(WORDS));
  v128.store(ninths, ninth);
  const rest = i32x4.sub(digits, v128.and(ninth, v128.load32_splat(WORDS, 4)));
  // Each division is a multiplication by the reciprocal: by 10,000, then by 100, then by 10.
  const reciprocal = v128.load32_splat(WORDS, 8);
  const products = i32x4.shuffle(
    i64x2.extmul_low_i32x4_u(rest, reciprocal),
    i64x2.extmul_high_i32x4_u(rest, reciprocal),
    1,
    3,
    5,
    7,
  );
  const high = i32x4.shr_u(products, 8);
  const fours = v128.or(high, i32x4.shl(i32x4.sub(rest, i32x4.dot_i16x8_s(high, v128.load32_splat(WORDS, 12))), 16));
  // The multiplication rounds to nearest, which taking 3 from twice the number undoes.
  const lowered = i16x8.sub(i16x8.add(fours, fours), v128.load16_splat(SHORTS));
  const hundreds = i16x8.shr_u(i16x8.relaxed_q15mulr_s(lowered, v128.load16_splat(SHORTS, 2)), 5);
  const units = i16x8.sub(fours, i16x8.mul(hundreds, v128.load16_splat(SHORTS, 4)));
  v128.store(into, inline.always(spreadTwos(i16x8.shuffle(hundreds, units, 0, 8, 1, 9, 2, 10, 3, 11))));
  v128.store(into, inline.always(spreadTwos(i16x8.shuffle(hundreds, units, 4, 12, 5, 13, 6, 14, 7, 15))), 16);
}
