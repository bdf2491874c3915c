// Clusters rotated rows, encodes each as a record, and gathers records into blocks.
import { CENTROID_SCALE, groupBytes, measureCloseness, POINT_SCALE } from './neighbors/centroids';
import {
  BLOCK_ROWS,
  BlockSummary,
  ERROR_SHIFT,
  LENGTH_UNIT,
  POINT_ZERO,
  STEP_UNIT,
  stageBytes,
  stageEnd,
  TAIL_SHIFT,
} from './neighbors/format';
import { indexOf, largest, largestMagnitude, sumOfLanes, sumOfSquares, wholeToIntegers } from './neighbors/lanes';

export { toPoint } from './neighbors/centroids';

/** Where centroid `index` keeps its first dimension. */
function centroidAt(centroids: usize, index: usize, width: usize): usize {
  return centroids + (index / 16) * groupBytes(width) + 64 + 2 * (index % 16);
}

/** Sets a centroid to the mean of `count` points, given their sum. With no points, nothing is ever nearest to it. */
export function setCentroid(centroids: usize, index: usize, width: usize, sum: usize, count: f32): void {
  const first = centroidAt(centroids, index, width);
  let square: f32 = 0;
  for (let at: usize = 0; at < width; at++) {
    const value = nearest((load<f32>(sum + 4 * at) * CENTROID_SCALE) / (POINT_SCALE * max<f32>(count, 1)));
    store<i8>(first + 32 * (at / 2) + (at % 2), <i32>value);
    square += value * value;
  }
  const half = count > 0 ? square / (2 * CENTROID_SCALE * CENTROID_SCALE) : <f32>1e6;
  store<f32>(centroids + (index / 16) * groupBytes(width) + 4 * (index % 16), half);
}

export function addPoint(sum: usize, point: usize, width: usize): void {
  for (let at: usize = 0; at < width; at += 4) {
    const values = f32x4.convert_i32x4_s(v128.load16x4_s(point + 2 * at));
    v128.store(sum + 4 * at, f32x4.add(v128.load(sum + 4 * at), values));
  }
}

/** The nearest of the centroids from `first` to `end`, both multiples of 16. Leaves their closeness in `scratch`. */
export function nearestOf(
  centroids: usize,
  first: usize,
  end: usize,
  point: usize,
  width: usize,
  scratch: usize,
): usize {
  measureCloseness(scratch, point, width, centroids + (first / 16) * groupBytes(width), end - first);
  return first + indexOf(scratch, largest(scratch, end - first));
}

/**
 * Writes the nearest `count` clusters, in 16 bits, then 0xffff if there are too few. Two more families are searched.
 * `families` gives each parent's first centroid, and `scratch` has room for two numbers a parent and a cluster.
 */
export function nearestClusters(
  into: usize,
  count: usize,
  point: usize,
  width: usize,
  parents: usize,
  parentCount: usize,
  families: usize,
  centroids: usize,
  scratch: usize,
): void {
  measureCloseness(scratch, point, width, parents, parentCount);
  const closeness = scratch + 4 * parentCount;
  // The first cluster of each group of 16 that is measured.
  const groups = closeness + 4 * load<u32>(families + 4 * parentCount);
  let measured: usize = 0;
  for (let tried: usize = 0; tried < count + 2; tried++) {
    const family = families + 4 * takeLargest(scratch, parentCount);
    const first = load<u32>(family);
    const size = load<u32>(family, 4) - first;
    measureCloseness(closeness + 4 * measured, point, width, centroids + (first / 16) * groupBytes(width), size);
    for (let at: usize = 0; at < size; at += 16) store<u32>(groups + (measured + at) / 4, first + at);
    measured += size;
  }
  memory.fill(into, 0xff, 2 * count);
  for (let at: usize = 0; at < min(count, measured); at++) {
    const taken = takeLargest(closeness, measured);
    store<u16>(into + 2 * at, load<u32>(groups + 4 * (taken / 16)) + (taken % 16));
  }
}

function takeLargest(values: usize, count: usize): usize {
  const index = indexOf(values, largest(values, count));
  store<f32>(values + 4 * index, -Infinity);
  return index;
}

/** Rounds a unit row to seven bits a dimension, at a scale that leaves the product of two rows within 16 bits. */
export function toListPoint(into: usize, row: usize, stride: usize): void {
  const scale = f32x4.splat(20 * sqrt(<f32>stageEnd(0, stride)));
  for (let at: usize = 0; at < stride; at += 8) {
    const low = inline.always(wholeToIntegers(f32x4.mul(v128.load(row + 4 * at), scale)));
    const high = inline.always(wholeToIntegers(f32x4.mul(v128.load(row + 4 * at, 16), scale)));
    const raised = i16x8.add(i16x8.narrow_i32x4_s(low, high), i16x8.splat(<i16>POINT_ZERO));
    v128.store64_lane(into + at, i8x16.min_u(i8x16.narrow_i16x8_u(raised, raised), i8x16.splat(127)), 0);
  }
}

/** Rounds four values to codes, and leaves their errors in their place. */
function roundToCodes(values: usize, step: v128, perStep: v128): v128 {
  const middle = f32x4.splat(7.5);
  const exact = v128.load(values);
  const unclamped = f32x4.nearest(f32x4.relaxed_madd(exact, perStep, middle));
  const codes = f32x4.pmin(f32x4.pmax(unclamped, f32x4.splat(0)), f32x4.splat(15));
  v128.store(values, f32x4.sub(exact, f32x4.mul(f32x4.sub(codes, middle), step)));
  return inline.always(wholeToIntegers(codes));
}

/** In each 16 dimensions, byte j holds dimension j in its low half and dimension j + 8 in its high half. */
function encodeStage(into: usize, values: usize, width: usize, tail: f32): void {
  const steps = max<f32>(ceil(largestMagnitude(values, width) / (8.25 * STEP_UNIT)), 1);
  const step = f32x4.splat(steps * STEP_UNIT);
  const perStep = f32x4.splat(1 / (steps * STEP_UNIT));
  for (let at: usize = 0; at < width; at += 16) {
    const from = values + 4 * at;
    const low = i16x8.narrow_i32x4_s(
      inline.always(roundToCodes(from, step, perStep)),
      inline.always(roundToCodes(from + 16, step, perStep)),
    );
    const high = i16x8.narrow_i32x4_s(
      inline.always(roundToCodes(from + 32, step, perStep)),
      inline.always(roundToCodes(from + 48, step, perStep)),
    );
    const bytes = v128.or(low, i16x8.shl(high, 4));
    v128.store64_lane(into + 4 + at / 2, i8x16.narrow_i16x8_u(bytes, bytes), 0);
  }
  const error = <i32>ceil(sqrt(sumOfSquares(values, width)) / LENGTH_UNIT);
  store<i32>(into, <i32>steps | (error << ERROR_SHIFT) | ((<i32>ceil(tail / LENGTH_UNIT)) << TAIL_SHIFT));
}

/**
 * Turns a rotated row, which it overwrites, into a record: its head's distance from the centroid, its tail's length,
 * then its stages. The head is encoded as its difference from the centroid.
 */
export function encodeRow(record: usize, row: usize, stride: usize, centroids: usize, cluster: usize): void {
  const head = stageEnd(0, stride);
  const centroid = centroidAt(centroids, cluster, head);
  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < head; at += 4) {
    const bytes = v128.load16_lane(centroid + 16 * at + 32, v128.load16_splat(centroid + 16 * at), 1);
    const center = f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(i16x8.extend_low_i8x16_s(bytes)));
    const offset = f32x4.sub(v128.load(row + 4 * at), f32x4.mul(center, f32x4.splat(1 / CENTROID_SCALE)));
    v128.store(row + 4 * at, offset);
    squares = f32x4.relaxed_madd(offset, offset, squares);
  }
  store<f32>(record, sqrt(sumOfLanes(squares)));
  let into = record + 8;
  for (let start: usize = 0; start < stride; start = stageEnd(start, stride)) {
    const end = stageEnd(start, stride);
    const tail = sqrt(sumOfSquares(row + 4 * end, stride - end));
    if (start == 0) store<f32>(record, tail, 4);
    encodeStage(into, row + 4 * start, end - start, tail);
    into += stageBytes(end - start);
  }
}

/**
 * Gathers 16 records into block `block` of `blocks`. Each stage holds all blocks in turn: 16 words of measures,
 * then the rows' codes interleaved two bytes at a time, so that a 16-bit lane is a row.
 */
export function gatherBlock(
  stages: usize,
  block: usize,
  blocks: usize,
  summary: BlockSummary,
  records: usize,
  recordBytes: usize,
  stride: usize,
): void {
  summary.radius = summary.longestTail = 0;
  summary.shortestTail = 1;
  for (let row: usize = 0; row < BLOCK_ROWS; row++) {
    let from = records + row * recordBytes;
    summary.radius = max(summary.radius, load<f32>(from));
    summary.shortestTail = min(summary.shortestTail, load<f32>(from, 4));
    summary.longestTail = max(summary.longestTail, load<f32>(from, 4));
    from += 8;
    let stage = stages;
    for (let start: usize = 0; start < stride; start = stageEnd(start, stride)) {
      const bytes = stageBytes(stageEnd(start, stride) - start);
      const into = stage + block * BLOCK_ROWS * bytes;
      store<u32>(into + 4 * row, load<u32>(from));
      for (let at: usize = 4; at < bytes; at += 2) store<u16>(into + BLOCK_ROWS * at + 2 * row, load<u16>(from + at));
      from += bytes;
      stage += blocks * BLOCK_ROWS * bytes;
    }
  }
}
