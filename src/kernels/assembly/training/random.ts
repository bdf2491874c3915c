let state: u64 = 0;

export function seedRandom(seed: u32): void {
  state = seed;
}

/** 32 random bits: the top half of Knuth's 64-bit linear congruential generator. */
export function randomBits(): u32 {
  state = state * ((u64(0x5851f42d) << 32) | 0x4c957f2d) + 1;
  return u32((state ^ (state << 21)) >> 32);
}

export function randomBelow(limit: u32): u32 {
  return u32((u64(inline.always(randomBits())) * limit) >> 32);
}

/** Fills the first `columns` of each row with uniform values within ±`reach`, and leaves its padding at zero. */
export function randomize(matrix: usize, rows: u32, rowBytes: usize, columns: u32, reach: f32, seed: u32): void {
  seedRandom(seed);
  const scale = reach / 2147483648;
  for (let row: u32 = 0; row < rows; row++, matrix += rowBytes) {
    for (let column: u32 = 0; column < columns; column++) {
      store<f32>(matrix + 4 * column, f32(i32(inline.always(randomBits()))) * scale);
    }
  }
}
