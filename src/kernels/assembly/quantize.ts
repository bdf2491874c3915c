// The encoder's side of product quantisation.

function plusSquares(sum: v128, pair: v128, at: usize): v128 {
  const gap = i16x8.sub(v128.load(at), pair);
  return i32x4.add(sum, i32x4.dot_i16x8_s(gap, gap));
}

function keyed(distances: v128, indexes: v128, offset: i32): v128 {
  return v128.or(i32x4.shl(distances, 8), i32x4.add(indexes, i32x4.splat(offset)));
}

/**
 * Finds the nearest of 256 centroids, which are the columns of a `PairedMatrix` with `width` rows. Returns the squared
 * distance times 256, plus the centroid's number.
 */
export function nearest(point: usize, width: usize, centroids: usize): i32 {
  const end = point + 2 * width;
  // An odd width would take in the next part's first value.
  const next = load<i16>(end);
  store<i16>(end, 0);
  let best = i32x4.splat(i32.MAX_VALUE);
  let indexes = i32x4(0, 1, 2, 3);
  for (let block = 0; block < 16; block++) {
    let a = i32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = point; at < end; at += 4, centroids += 64) {
      const pair = v128.load32_splat(at);
      a = inline.always(plusSquares(a, pair, centroids));
      b = inline.always(plusSquares(b, pair, centroids + 16));
      c = inline.always(plusSquares(c, pair, centroids + 32));
      d = inline.always(plusSquares(d, pair, centroids + 48));
    }
    const low = i32x4.min_s(inline.always(keyed(a, indexes, 0)), inline.always(keyed(b, indexes, 4)));
    const high = i32x4.min_s(inline.always(keyed(c, indexes, 8)), inline.always(keyed(d, indexes, 12)));
    best = i32x4.min_s(best, i32x4.min_s(low, high));
    indexes = i32x4.add(indexes, i32x4.splat(16));
  }
  store<i16>(end, next);
  const low = min(i32x4.extract_lane(best, 0), i32x4.extract_lane(best, 1));
  return min(low, min(i32x4.extract_lane(best, 2), i32x4.extract_lane(best, 3)));
}
