// Arithmetic on single float32 rows. Nothing here is fused or reordered: the bits must equal fastText's.

export function add(sum: usize, row: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(sum + at, f32x4.add(v128.load(sum + at), v128.load(row + at)));
  }
}

export function scale(row: usize, bytes: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(row + at, f32x4.mul(v128.load(row + at), factors));
}

/** Whether no value is NaN or infinite. */
export function allFinite(row: usize, bytes: usize): bool {
  const exponent = i32x4.splat(0x7f800000);
  let faults = i32x4.splat(0);
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16)
    faults = v128.or(faults, i32x4.eq(v128.and(v128.load(row + at), exponent), exponent));
  for (; at < bytes; at += 4) if (!isFinite<f32>(load<f32>(row + at))) return false;
  return !v128.any_true(faults);
}
