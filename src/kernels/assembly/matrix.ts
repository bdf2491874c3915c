// Dense float32 arithmetic. Rows are padded with zeros to a multiple of 16 values.

/**
 * C += A·B for row-major B (`inner` × `columns`) and C (`rows` × `columns`). A's value (i, k) is
 * `i * rowStep + k * innerStep` values from its start, so it may be transposed. `rows` must be even.
 */
export function multiplyAdd(
  c: usize,
  a: usize,
  b: usize,
  rows: usize,
  inner: usize,
  columns: usize,
  rowStep: usize,
  innerStep: usize,
): void {
  const width = columns * 4;
  for (let column: usize = 0; column < width; column += 64) {
    for (let row: usize = 0; row < rows; row += 2) {
      const top = c + row * width + column;
      const bottom = top + width;
      let top0 = v128.load(top);
      let top1 = v128.load(top, 16);
      let top2 = v128.load(top, 32);
      let top3 = v128.load(top, 48);
      let bottom0 = v128.load(bottom);
      let bottom1 = v128.load(bottom, 16);
      let bottom2 = v128.load(bottom, 32);
      let bottom3 = v128.load(bottom, 48);
      let left = a + 4 * row * rowStep;
      const end = b + column + inner * width;
      for (let right = b + column; right < end; right += width) {
        const upper = v128.load32_splat(left);
        const lower = v128.load32_splat(left + 4 * rowStep);
        left += 4 * innerStep;
        let values = v128.load(right);
        top0 = f32x4.relaxed_madd(upper, values, top0);
        bottom0 = f32x4.relaxed_madd(lower, values, bottom0);
        values = v128.load(right, 16);
        top1 = f32x4.relaxed_madd(upper, values, top1);
        bottom1 = f32x4.relaxed_madd(lower, values, bottom1);
        values = v128.load(right, 32);
        top2 = f32x4.relaxed_madd(upper, values, top2);
        bottom2 = f32x4.relaxed_madd(lower, values, bottom2);
        values = v128.load(right, 48);
        top3 = f32x4.relaxed_madd(upper, values, top3);
        bottom3 = f32x4.relaxed_madd(lower, values, bottom3);
      }
      v128.store(top, top0);
      v128.store(top, top1, 16);
      v128.store(top, top2, 32);
      v128.store(top, top3, 48);
      v128.store(bottom, bottom0);
      v128.store(bottom, bottom1, 16);
      v128.store(bottom, bottom2, 32);
      v128.store(bottom, bottom3, 48);
    }
  }
}

function widened(at: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(at));
}

function product(a: usize, b: usize): v128 {
  return f64x2.mul(inline.always(widened(a)), inline.always(widened(b)));
}

/** In float64 and unfused, so that no finite row overflows and every machine gives the same bits. */
export function dot(a: usize, b: usize, length: usize): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  for (const end = a + 4 * length; a < end; a += 32, b += 32) {
    even = f64x2.add(even, f64x2.add(inline.always(product(a, b)), inline.always(product(a + 8, b + 8))));
    odd = f64x2.add(odd, f64x2.add(inline.always(product(a + 16, b + 16)), inline.always(product(a + 24, b + 24))));
  }
  const sum = f64x2.add(even, odd);
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/** Writes a row scaled to length 1. Zeros stay zeros. */
export function normalize(into: usize, row: usize, length: usize): void {
  const norm = sqrt(dot(row, row, length));
  // The reciprocal of a very long or very short row is no float32, so it is applied in two halves.
  const root = f32x4.splat(norm > 0 ? <f32>sqrt(1 / norm) : 0);
  for (let at: usize = 0; at < 4 * length; at += 16) {
    v128.store(into + at, f32x4.mul(f32x4.mul(v128.load(row + at), root), root));
  }
}
