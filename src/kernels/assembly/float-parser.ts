// Reads decimal numbers separated by spaces or tabs. The text must be followed by 64 spaces.

const ZERO: u32 = 0x30;
const DOT: u32 = 0x2e;
const MINUS: u32 = 0x2d;
const PLUS: u32 = 0x2b;
/** The table of powers of ten runs from 1e-64 to 1e64. */
const MAX_EXPONENT: i32 = 64;

function separators16(at: usize): u64 {
  const bytes = v128.load(at);
  return <u64>i8x16.bitmask(v128.or(i8x16.eq(bytes, i8x16.splat(0x20)), i8x16.eq(bytes, i8x16.splat(0x09))));
}

/** One bit for each of 64 bytes, set where the byte is part of a field. */
function fieldBits(at: usize): u64 {
  const low = inline.always(separators16(at)) | (inline.always(separators16(at + 16)) << 16);
  const high = inline.always(separators16(at + 32)) | (inline.always(separators16(at + 48)) << 16);
  return ~(low | (high << 32));
}

export function countFields(text: usize, length: usize): i32 {
  let count: u64 = 0;
  let carry: u64 = 0;
  for (let at = text; at < text + length; at += 64) {
    const bits = inline.always(fieldBits(at));
    count += popcnt(bits & ~((bits << 1) | carry));
    carry = bits >> 63;
  }
  return <i32>count;
}

/** Writes the address of each field's start and end, and returns the number of fields. */
export function split(text: usize, length: usize, edges: usize): i32 {
  let next = edges;
  let carry: u64 = 0;
  for (let at = text; at <= text + length; at += 64) {
    const bits = inline.always(fieldBits(at));
    for (let changes = bits ^ ((bits << 1) | carry); changes != 0; changes &= changes - 1) {
      store<u32>(next, <u32>at + <u32>ctz(changes));
      next += 4;
    }
    carry = bits >> 63;
  }
  return <i32>((next - edges) >> 3);
}

function powerOfTen(powers: usize, exponent: i32): f64 {
  return load<f64>(powers + ((<usize>(exponent + MAX_EXPONENT)) << 3));
}

/** Any unsigned number, to within a few units in the last place. NaN if it is none, or outside float32's normal range. */
function parseAny(start: usize, end: usize, powers: usize): f64 {
  let at = start;
  let mantissa: u64 = 0;
  let exponent = 0;
  let digits = 0;
  let afterDot = 0;
  for (; at < end; at++) {
    const byte = <u32>load<u8>(at);
    if (byte - ZERO <= 9) {
      digits++;
      if (mantissa < 100_000_000_000_000_000) mantissa = mantissa * 10 + <u64>(byte - ZERO);
      else exponent++;
      exponent -= afterDot;
    } else if (byte == DOT && afterDot == 0) afterDot = 1;
    else break;
  }
  if (digits == 0) return NaN;
  if (at < end) {
    if ((load<u8>(at++) | 0x20) != 0x65) return NaN;
    const sign = <u32>load<u8>(at);
    if (sign == MINUS || sign == PLUS) at++;
    if (at >= end || end - at > 3) return NaN;
    let written = 0;
    for (; at < end; at++) {
      const digit = <u32>load<u8>(at) - ZERO;
      if (digit > 9) return NaN;
      written = written * 10 + <i32>digit;
    }
    exponent += sign == MINUS ? -written : written;
  }
  if (mantissa == 0) return 0;
  if (abs(exponent) > MAX_EXPONENT) return NaN;
  const value = <f64>(<i64>mantissa) * powerOfTen(powers, exponent);
  return value > 1.2e-38 && value < 3.4e38 ? value : NaN;
}

/** The usual shape, one digit, a dot and up to 16 more, is read with no loop and so with no mispredicted branch. */
function parseUnsigned(start: usize, end: usize, powers: usize): f64 {
  const whole = <u32>load<u8>(start) - ZERO;
  const decimals = <u32>(end - start - 2);
  const fromEnd = i8x16(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  const wanted = i8x16.gt_s(i8x16.splat(<i8>decimals), fromEnd);
  const digits = v128.and(i8x16.sub(v128.load(end - 16), i8x16.splat(<i8>ZERO)), wanted);
  if (whole > 9 || decimals > 16 || load<u8>(start, 1) != DOT || v128.any_true(i8x16.sub_sat_u(digits, i8x16.splat(9))))
    return parseAny(start, end, powers);
  const twos = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(10 * 256 + 1)), 8);
  const fours = i32x4.dot_i16x8_s(twos, i16x8(100, 1, 100, 1, 100, 1, 100, 1));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), i16x8(10000, 1, 10000, 1, 0, 0, 0, 0));
  const fraction = <f64>i32x4.extract_lane(eights, 0) * 1e8 + <f64>i32x4.extract_lane(eights, 1);
  return <f64>(<i32>whole) + fraction * inline.always(powerOfTen(powers, -(<i32>decimals)));
}

/**
 * Parses the fields that `split` found, and returns whether it settled all of them. It leaves NaN for what is no
 * ordinary number, and for one so near the midpoint of two float32 values that the error above could tip it.
 */
export function parse(edges: usize, count: usize, values: usize, powers: usize): bool {
  let settled = true;
  for (let field: usize = 0; field < count; field++) {
    const start = <usize>load<u32>(edges + (field << 3));
    const end = <usize>load<u32>(edges + (field << 3), 4);
    const negative = <u32>(load<u8>(start) == MINUS);
    let value = inline.always(parseUnsigned(start + negative, end, powers));
    const droppedBits = <u32>reinterpret<u64>(value) & 0x1fff_ffff;
    if (isNaN(value) || droppedBits - (0x1000_0000 - 16) <= 32) {
      value = NaN;
      settled = false;
    }
    store<u32>(values + (field << 2), reinterpret<u32>(<f32>value) | (negative << 31));
  }
  return settled;
}
