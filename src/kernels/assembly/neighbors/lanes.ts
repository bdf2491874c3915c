export function sumOfLanes(values: v128): f32 {
  const pairs = f32x4.add(values, f32x4.shuffle(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function largestLane(values: v128): f32 {
  const pairs = f32x4.pmax(values, f32x4.shuffle(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmax(pairs, f32x4.shuffle(pairs, pairs, 1, 0, 3, 2)), 0);
}

export function sumOfSquares(values: usize, count: usize): f32 {
  let sum = f32x4.splat(0);
  for (let at = values; at < values + 4 * count; at += 16) sum = f32x4.relaxed_madd(v128.load(at), v128.load(at), sum);
  return inline.always(sumOfLanes(sum));
}

export function largestMagnitude(values: usize, count: usize): f32 {
  let most = f32x4.splat(0);
  for (let at = values; at < values + 4 * count; at += 16) most = f32x4.pmax(most, f32x4.abs(v128.load(at)));
  return inline.always(largestLane(most));
}

/** `count` is a multiple of 16. */
export function largest(values: usize, count: usize): f32 {
  let most = v128.load(values);
  for (let at = values; at < values + 4 * count; at += 64) {
    const first = f32x4.pmax(v128.load(at), v128.load(at, 16));
    most = f32x4.pmax(most, f32x4.pmax(first, f32x4.pmax(v128.load(at, 32), v128.load(at, 48))));
  }
  return inline.always(largestLane(most));
}

/** Where a value that is known to be there first occurs. */
export function indexOf(values: usize, value: f32): usize {
  const wanted = f32x4.splat(value);
  let at = values;
  while (!v128.any_true(f32x4.eq(v128.load(at), wanted))) at += 16;
  return (at - values) / 4 + ctz(i32x4.bitmask(f32x4.eq(v128.load(at), wanted)));
}

/** Whole floats below 2^22 as integers, in two instructions where a checked conversion takes eight. */
export function wholeToIntegers(values: v128): v128 {
  const magic = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(values, magic), magic);
}
