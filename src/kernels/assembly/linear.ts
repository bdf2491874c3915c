// A linear layer over a sparse input: `count` row numbers and their values. A row holds one weight for each class,
// padded to whole SIMD words. Nothing is fused, so training gives the same bits on every machine.

function term(rows: usize, values: usize, at: usize, column: usize, rowBytes: usize): v128 {
  return f32x4.mul(v128.load32_splat(values + at), v128.load(column + load<u32>(rows + at) * rowBytes));
}

/** Adds the rows, each times its value, to `sums`. */
export function score(rows: usize, values: usize, count: usize, weights: usize, rowBytes: usize, sums: usize): void {
  const end: usize = 4 * count;
  for (let offset: usize = 0; offset < rowBytes; offset += 16) {
    const column = weights + offset;
    let even = v128.load(sums + offset);
    let odd = f32x4.splat(0);
    let at: usize = 0;
    for (; at + 8 <= end; at += 8) {
      even = f32x4.add(even, inline.always(term(rows, values, at, column, rowBytes)));
      odd = f32x4.add(odd, inline.always(term(rows, values, at + 4, column, rowBytes)));
    }
    if (at < end) even = f32x4.add(even, inline.always(term(rows, values, at, column, rowBytes)));
    v128.store(sums + offset, f32x4.add(even, odd));
  }
}

/** Adds `step`, times each row's value, to that row. */
export function update(rows: usize, values: usize, count: usize, weights: usize, rowBytes: usize, step: usize): void {
  for (let offset: usize = 0; offset < rowBytes; offset += 16) {
    const steps = v128.load(step + offset);
    if (!v128.any_true(steps)) continue;
    for (let at: usize = 0; at < count << 2; at += 4) {
      const weight = weights + offset + load<u32>(rows + at) * rowBytes;
      v128.store(weight, f32x4.add(v128.load(weight), f32x4.mul(v128.load32_splat(values + at), steps)));
    }
  }
}
