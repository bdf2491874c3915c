// Prints float32 values as the shortest decimals that parse back to the same bits.
import { exponentOf, findDigits, placesOf, prepare as prepareDigits } from './print/digits';

const ZEROS: u64 = 0x3030303030303030;
const BATCH: usize = 64;
const DIGITS = memory.data(8 * <i32>BATCH, 16);
const NINTHS = memory.data(4 * <i32>BATCH, 16);

/** How a value with a given sign and exponent is laid out, if it lies strictly between 2^-20 and 1. */
class Layout {
  /** `0.000000` or `-0.00000`. */
  start: u64;
  /** Where the last eight digits go; 0 for any other value. */
  digitsAt: u32;
  /** What precedes them if there is no ninth digit. */
  before: u32;
}
const LAYOUTS = memory.data(16 * 512, 16);

export function prepare(): void {
  prepareDigits();
  for (let sign = 0; sign < 2; sign++) {
    for (let exponent = 107; exponent < 127; exponent++) {
      const layout = changetype<Layout>(LAYOUTS + 16 * (256 * sign + exponent));
      layout.start = sign ? 0x30303030302e302d : 0x3030303030302e30;
      layout.digitsAt = sign + placesOf(exponent) - 6;
      layout.before = placesOf(exponent) == 8 ? 0x2e : 0x30;
    }
  }
}

/** The rarer forms: `0.0`, `1.25` and `1.25e+07`. */
function printWithLeadingDigit(bits: u32, rest: u64, hasNinth: bool, to: usize): usize {
  store<u8>(to, 0x2d);
  to += bits >> 31;
  let exponent = 8 - placesOf(exponentOf(bits));
  let leading = u32(hasNinth);
  for (; leading == 0 && rest != 0; rest >>= 8, exponent--) leading = u32(rest & 0xff);
  store<u16>(to, 0x2e30 + leading);
  store<u64>(to, rest | ZEROS, 2);
  to += 2 + max<u32>(8 - u32(clz(rest) >> 3), 1);
  if (exponent == 0 || leading == 0) return to;
  store<u16>(to, exponent < 0 ? 0x2d65 : 0x2b65); // e- or e+
  store<u16>(to, 0x3030 | (abs(exponent) / 10) | ((abs(exponent) % 10) << 8), 2);
  return to + 4;
}

function printBatch(values: usize, count: usize, separator: u8, to: usize): usize {
  for (let at: usize = 0; at < 4 * count; at += 16)
    inline.always(findDigits(values + at, DIGITS + 2 * at, NINTHS + at));
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const bits = load<u32>(values + at);
    const rest = load<u64>(2 * at, DIGITS);
    const ninth = load<i32>(at, NINTHS);
    const layout = changetype<Layout>(LAYOUTS + 16 * ((bits - 1) >> 23));
    // 1 itself has the exponent of the values below it.
    if (layout.digitsAt == 0 || bits << 1 == 0x7f000000) {
      to = printWithLeadingDigit(bits, rest, ninth != 0, to);
    } else {
      store<u64>(to, layout.start);
      to += layout.digitsAt - 1;
      store<u8>(to, layout.before - ninth);
      store<u64>(to, rest | ZEROS, 1);
      to += 9 - usize(clz(rest) >> 3);
    }
    store<u8>(to++, separator);
  }
  return to;
}

/** Prints finite values with a separator between them, and returns where the text ends. */
export function printFloats(values: usize, count: usize, separator: u8, to: usize): usize {
  for (let at: usize = 0; at < count; at += BATCH)
    to = printBatch(values + 4 * at, min(BATCH, count - at), separator, to);
  return to - usize(count > 0);
}
