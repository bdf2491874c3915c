// Centroids are bytes, in groups of 16: half of each one's squared length as a float, then for each pair of
// dimensions that pair of all 16. A point is 16-bit fixed point.
import { wholeToIntegers } from './lanes';

export const POINT_SCALE: f32 = 16384;
export const CENTROID_SCALE: f32 = 127;

export function groupBytes(width: usize): usize {
  return 64 + 16 * width;
}

export function toPoint(point: usize, values: usize, width: usize): void {
  const scale = f32x4.splat(POINT_SCALE);
  for (let at: usize = 0; at < width; at += 8) {
    const low = inline.always(wholeToIntegers(f32x4.mul(v128.load(values + 4 * at), scale)));
    const high = inline.always(wholeToIntegers(f32x4.mul(v128.load(values + 4 * at, 16), scale)));
    v128.store(point + 2 * at, i16x8.narrow_i32x4_s(low, high));
  }
}

function storeCloseness(into: usize, dots: v128, halfSquares: usize): void {
  const unit = f32x4.splat(1 / (POINT_SCALE * CENTROID_SCALE));
  v128.store(into, f32x4.sub(f32x4.mul(f32x4.convert_i32x4_s(dots), unit), v128.load(halfSquares)));
}

/** Writes p·c − |c|²/2 for each centroid c: the nearer it is to the point p, the larger. */
export function measureCloseness(into: usize, point: usize, width: usize, centroids: usize, count: usize): void {
  for (const end = into + 4 * count; into < end; into += 64) {
    let dots0 = i32x4.splat(0);
    let dots1 = dots0;
    let dots2 = dots0;
    let dots3 = dots0;
    let at = centroids + 64;
    for (let from = point; from < point + 2 * width; from += 8, at += 64) {
      let pair = v128.load32_splat(from);
      dots0 = i32x4.add(dots0, i32x4.dot_i16x8_s(pair, v128.load8x8_s(at)));
      dots1 = i32x4.add(dots1, i32x4.dot_i16x8_s(pair, v128.load8x8_s(at, 8)));
      dots2 = i32x4.add(dots2, i32x4.dot_i16x8_s(pair, v128.load8x8_s(at, 16)));
      dots3 = i32x4.add(dots3, i32x4.dot_i16x8_s(pair, v128.load8x8_s(at, 24)));
      pair = v128.load32_splat(from, 4);
      dots0 = i32x4.add(dots0, i32x4.dot_i16x8_s(pair, v128.load8x8_s(at, 32)));
      dots1 = i32x4.add(dots1, i32x4.dot_i16x8_s(pair, v128.load8x8_s(at, 40)));
      dots2 = i32x4.add(dots2, i32x4.dot_i16x8_s(pair, v128.load8x8_s(at, 48)));
      dots3 = i32x4.add(dots3, i32x4.dot_i16x8_s(pair, v128.load8x8_s(at, 56)));
    }
    inline.always(storeCloseness(into, dots0, centroids));
    inline.always(storeCloseness(into + 16, dots1, centroids + 16));
    inline.always(storeCloseness(into + 32, dots2, centroids + 32));
    inline.always(storeCloseness(into + 48, dots3, centroids + 48));
    centroids = at;
  }
}
