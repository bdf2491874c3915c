// Prints float32 values as the shortest decimals that parse back to the same bits.
//
// All floats of one binary exponent lie the same gap apart. Each exponent gets the fewest decimal places whose step
// is finer than that gap, so rounding to them is always safe, and at most one shorter decimal can be near enough.

const ZEROS: u64 = 0x3030303030303030;
/** Adding this leaves the nearest whole number in a double's low bits, without a conversion's range checks. */
const ROUNDER: f64 = 4503599627370496;
const EXPONENTS = 255;
/** For each exponent: 10 to the number of places; half the gap, in steps; the number of places. */
const TABLE = memory.data(32 * EXPONENTS, 32);

export function prepare(): void {
  for (let exponent = 0; exponent < EXPONENTS; exponent++) {
    const gap = reinterpret<f64>(u64(1023 - 150 + max(exponent, 1)) << 52);
    let places = -32;
    let scale = 1e-32;
    for (; gap * scale < 1.001; places++) scale *= 10;
    const entry = TABLE + 32 * exponent;
    store<f64>(entry, scale);
    store<f64>(entry, gap * scale * 0.4999, 8);
    store<i32>(entry, places, 16);
  }
}

/** Eight decimal digits, one a byte, first digit lowest. */
function spreadDigits(value: u64): u64 {
  const high = (value * 109951163) >> 40;
  const fours = high | ((value - high * 10000) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x0000007f0000007f;
  const twos = (fours << 16) - hundreds * ((100 << 16) - 1);
  const tens = ((twos * 103) >> 10) & 0x000f000f000f000f;
  return (twos << 8) - tens * ((10 << 8) - 1);
}

/** The rarer forms: `1.25` and `1.25e+07`. */
function printWithLeadingDigit(digits: u32, places: i32, to: usize): usize {
  let exponent = 8 - places;
  for (; digits < 100000000; exponent--) digits *= 10;
  const rest = spreadDigits(digits % 100000000);
  store<u16>(to, 0x2e30 + digits / 100000000);
  store<u64>(to, rest | ZEROS, 2);
  to += 2 + max<u32>(8 - u32(clz(rest) >> 3), 1);
  if (exponent == 0) return to;
  store<u16>(to, exponent < 0 ? 0x2d65 : 0x2b65); // e- or e+
  store<u16>(to, 0x3030 | (abs(exponent) / 10) | ((abs(exponent) % 10) << 8), 2);
  return to + 4;
}

function printPositive(bits: u32, to: usize): usize {
  // A power of two goes with the exponent below it, since the gap on that side is the narrower one.
  const entry = TABLE + (((bits - 1) >> 23) << 5);
  const scaled = f64(reinterpret<f32>(bits)) * load<f64>(entry);
  const places = load<i32>(entry, 16);
  const tenths = scaled * 0.1 + ROUNDER;
  const shorterFits = -i32(abs((tenths - ROUNDER) * 10 - scaled) < load<f64>(entry, 8));
  let digits = u32(reinterpret<u64>(scaled + ROUNDER));
  digits ^= (digits ^ (u32(reinterpret<u64>(tenths)) * 10)) & shorterFits;
  // Outside 2^-20 to 1.
  if (bits - 0x35800000 >= 0x0a000000) return printWithLeadingDigit(digits, places, to);

  const ninth = u32(digits >= 100000000);
  const rest = inline.always(spreadDigits(digits - ninth * 100000000));
  const restAt = to + places - 6;
  store<u64>(to, ZEROS);
  store<u8>(restAt - 1, 0x30 + ninth);
  store<u8>(to, 0x2e, 1);
  store<u64>(restAt, rest | ZEROS);
  return restAt + 8 - usize(clz(rest) >> 3);
}

/** Prints finite values with a separator between them, and returns where the text ends. */
export function printFloats(values: usize, count: usize, separator: u8, to: usize): usize {
  for (const end = values + 4 * count; values < end; values += 4) {
    const bits = load<u32>(values);
    store<u8>(to, 0x2d);
    to += bits >> 31;
    if (bits << 1 == 0) {
      store<u32>(to, 0x302e30); // 0.0
      to += 3;
    } else {
      to = inline.always(printPositive(bits & 0x7fffffff, to));
    }
    store<u8>(to++, separator);
  }
  return to - usize(count > 0);
}
