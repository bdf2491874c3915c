// Prints float32 values as short decimals that parse back to the same bits.

const ZEROS: u64 = 0x3030303030303030;
const BIAS = 64;
const POWERS_OF_TEN = memory.data(8 * 2 * BIAS, 8);

export function prepare(): void {
  let power: f64 = 1;
  for (let exponent = 0; exponent < BIAS; exponent++, power *= 10) {
    store<f64>(POWERS_OF_TEN + 8 * (BIAS + exponent), power);
    store<f64>(POWERS_OF_TEN + 8 * (BIAS - exponent), 1 / power);
  }
}

function powerOfTen(exponent: i32): f64 {
  return load<f64>(POWERS_OF_TEN + 8 * (BIAS + exponent));
}

/** Eight decimal digits, one a byte, first digit lowest. */
function spreadDigits(value: u32): u64 {
  const fours = u64(value / 10000) | (u64(value % 10000) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x0000007f0000007f;
  const twos = hundreds | ((fours - hundreds * 100) << 16);
  const tens = ((twos * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((twos - tens * 10) << 8);
}

/** `scaled` rounded to a multiple of `step` if that stays within `slack`, else `digits`. No branch to mispredict. */
function shorten(digits: u32, scaled: f64, step: u32, slack: f64): u32 {
  const rounded = nearest(scaled * (1 / f64(step))) * f64(step);
  const fits = -i32(abs(rounded - scaled) < slack);
  return digits ^ ((digits ^ wholeNumber(rounded)) & fits);
}

/** Adding 2^52 leaves the nearest whole number in the low bits, without a conversion's range checks. */
function wholeNumber(value: f64): u32 {
  return u32(reinterpret<u64>(value + 4503599627370496));
}

function printPositive(bits: u32, to: usize): usize {
  const value = f64(reinterpret<f32>(bits));
  // 1233 / 4096 is log10(2), so this is the decimal exponent or one less.
  let exponent = ((i32(reinterpret<u64>(value) >> 52) - 1023) * 1233) >> 12;
  exponent += i32(value >= powerOfTen(exponent + 1));
  const scale = powerOfTen(8 - exponent);
  const scaled = value * scale;
  // Any decimal nearer than half the gap to the float below rounds back to this one; the gap above is never smaller.
  const slack = (value - f64(reinterpret<f32>(bits - 1))) * scale * 0.4999;
  let digits = wholeNumber(scaled);
  digits = inline.always(shorten(digits, scaled, 10, slack));
  digits = inline.always(shorten(digits, scaled, 100, slack));
  digits = inline.always(shorten(digits, scaled, 1000, slack));
  if (digits >= 1000000000) {
    digits /= 10;
    exponent++;
  }
  const first = 0x30 + digits / 100000000;
  const rest = inline.always(spreadDigits(digits % 100000000));
  const restLength: usize = 8 - usize(clz(rest) >> 3);
  if (u32(exponent + 6) < 6) {
    store<u64>(to, 0x3030303030302e30); // 0.000000
    to += 1 - exponent;
    store<u8>(to, first);
    store<u64>(to, rest | ZEROS, 1);
    return to + 1 + restLength;
  }
  store<u16>(to, first | 0x2e00);
  store<u64>(to, rest | ZEROS, 2);
  to += 2 + max<usize>(restLength, 1);
  if (exponent == 0) return to;
  store<u16>(to, exponent < 0 ? 0x2d65 : 0x2b65); // e- or e+
  store<u16>(to, 0x3030 | (abs(exponent) / 10) | ((abs(exponent) % 10) << 8), 2);
  return to + 4;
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
