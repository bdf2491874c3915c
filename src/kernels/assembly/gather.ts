/**
 * Adds the rows at the listed addresses to `sum`, in order, and scales the result. It walks all rows side by side,
 * a cache line at a time, so that their misses overlap. Reads and writes up to 63 bytes past a row's end.
 */
export function gather(sum: usize, addresses: usize, count: usize, bytes: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < bytes; at += 64) {
    let a = v128.load(sum + at);
    let b = v128.load(sum + at, 16);
    let c = v128.load(sum + at, 32);
    let d = v128.load(sum + at, 48);
    for (let index: usize = 0; index < count; index++) {
      const line = <usize>load<u32>(addresses + (index << 2)) + at;
      a = f32x4.add(a, v128.load(line));
      b = f32x4.add(b, v128.load(line, 16));
      c = f32x4.add(c, v128.load(line, 32));
      d = f32x4.add(d, v128.load(line, 48));
    }
    v128.store(sum + at, f32x4.mul(a, factors));
    v128.store(sum + at, f32x4.mul(b, factors), 16);
    v128.store(sum + at, f32x4.mul(c, factors), 32);
    v128.store(sum + at, f32x4.mul(d, factors), 48);
  }
}
