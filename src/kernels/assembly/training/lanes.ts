// Arithmetic on four float32 lanes at once.

/** a × b + c, fused where the processor can. */
export function madd(a: v128, b: v128, c: v128): v128 {
  return f32x4.relaxed_madd(a, b, c);
}

/** The sums of four vectors, one to a lane. */
export function sumEach(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  const cd = f32x4.add(v128.shuffle<f32>(c, d, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
  return f32x4.add(v128.shuffle<f32>(ab, cd, 0, 1, 4, 5), v128.shuffle<f32>(ab, cd, 2, 3, 6, 7));
}

export function sum(a: v128): f32 {
  return f32x4.extract_lane(a, 0) + f32x4.extract_lane(a, 1) + f32x4.extract_lane(a, 2) + f32x4.extract_lane(a, 3);
}

/** e^x to four digits, for x within ±80: the whole part of x / ln 2 goes into the exponent, a cubic gives the rest. */
export function exp(x: v128): v128 {
  const power = f32x4.mul(x, f32x4.splat(Mathf.LOG2E));
  // Adding 1.5 × 2^23 leaves the nearest whole number in the low bits.
  const shift = f32x4.splat(12582912);
  const shifted = f32x4.add(power, shift);
  const rest = f32x4.sub(power, f32x4.sub(shifted, shift));
  let cubic = inline.always(madd(rest, f32x4.splat(0.05517167), f32x4.splat(0.2426111)));
  cubic = inline.always(madd(rest, cubic, f32x4.splat(0.693261)));
  cubic = inline.always(madd(rest, cubic, f32x4.splat(0.9999281)));
  return f32x4.mul(cubic, i32x4.shl(i32x4.add(shifted, i32x4.splat(127)), 23));
}

/** ln x to four digits, for positive x: the exponent, plus the series of 2 atanh((m − 1) / (m + 1)) for the mantissa. */
export function log(x: v128): v128 {
  const one = f32x4.splat(1);
  const exponent = f32x4.convert_i32x4_s(i32x4.sub(i32x4.shr_u(x, 23), i32x4.splat(127)));
  const mantissa = v128.or(v128.and(x, i32x4.splat(0x7fffff)), one);
  const ratio = f32x4.div(f32x4.sub(mantissa, one), f32x4.add(mantissa, one));
  const square = f32x4.mul(ratio, ratio);
  let series = inline.always(madd(square, f32x4.splat(2.0 / 7), f32x4.splat(2.0 / 5)));
  series = inline.always(madd(square, series, f32x4.splat(2.0 / 3)));
  series = inline.always(madd(square, series, f32x4.splat(2)));
  return inline.always(madd(ratio, series, f32x4.mul(exponent, f32x4.splat(Mathf.LN2))));
}
