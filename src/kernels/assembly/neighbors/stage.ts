// Scores one stage of one block against a query.
import { ERROR_MASK, ERROR_SHIFT, LENGTH_UNIT, STEP_MASK, STEP_UNIT, TAIL_SHIFT } from './format';
import { largestMagnitude, sumOfLanes, sumOfSquares, wholeToIntegers } from './lanes';

/** What a query multiplies a row's three measures by. Its values follow, as bytes, each pair repeated eight times. */
export class QueryStage {
  step: f32;
  error: f32;
  tail: f32;
  /** Centres the codes, and makes up for the rounding of the query. */
  bias: i32;
  /** The part of `bias` that is allowance for that rounding, to be multiplied by a row's step. */
  rounding: f32;
}

const HEADER_BYTES: usize = 32;
/** In memory, because V8 would build a constant anew in each round of a loop. */
const NIBBLES = memory.data<u64>([0x0f0f0f0f0f0f0f0f, 0x0f0f0f0f0f0f0f0f], 16);

export function queryStageBytes(width: usize): usize {
  return HEADER_BYTES + 8 * width;
}

/** `errorShare` and `tailShare` are 1 for a true upper bound, and less for a likely one. */
export function prepareStage(
  stage: QueryStage,
  values: usize,
  width: usize,
  tail: f32,
  errorShare: f32,
  tailShare: f32,
): void {
  let magnitudes = f32x4.splat(0);
  for (let at: usize = 0; at < width; at += 4)
    magnitudes = f32x4.add(magnitudes, f32x4.abs(v128.load(values + 4 * at)));
  // A value must fit a byte, and 7.5 times the sum of them all, with their rounding, 16 bits.
  const step = max(max(largestMagnitude(values, width) / 127, sumOfLanes(magnitudes) / (4360 - <f32>width)), 1e-12);
  let sum = f32x4.splat(0);
  let rounding = sum;
  for (let at: usize = 0; at < width; at += 4) {
    const exact = f32x4.mul(v128.load(values + 4 * at), f32x4.splat(1 / step));
    const rounded = f32x4.nearest(exact);
    sum = f32x4.add(sum, rounded);
    rounding = f32x4.add(rounding, f32x4.abs(f32x4.sub(exact, rounded)));
    const whole = inline.always(wholeToIntegers(rounded));
    // The pairs that meet the low and the high half of a byte lie side by side.
    const into = changetype<usize>(stage) + HEADER_BYTES + 8 * (at & ~15) + 16 * (at & 4) + 2 * (at & 8);
    v128.store(into, i8x16.shuffle(whole, whole, 0, 4, 0, 4, 0, 4, 0, 4, 0, 4, 0, 4, 0, 4, 0, 4));
    v128.store(into, i8x16.shuffle(whole, whole, 8, 12, 8, 12, 8, 12, 8, 12, 8, 12, 8, 12, 8, 12, 8, 12), 32);
  }
  stage.step = step * STEP_UNIT;
  stage.error = (errorShare * sqrt(sumOfSquares(values, width)) * LENGTH_UNIT) / <f32>(1 << ERROR_SHIFT);
  stage.tail = (tailShare * tail * LENGTH_UNIT) / <f32>(1 << TAIL_SHIFT);
  const allowance: f32 = 7.5 * errorShare * errorShare * sumOfLanes(rounding);
  stage.bias = <i32>ceil(allowance - 7.5 * sumOfLanes(sum));
  stage.rounding = (allowance + 1) * stage.step;
}

/** Four dimensions of eight rows. */
function products(codes: v128, low: v128, high: v128, nibbles: v128): v128 {
  return i16x8.add(
    i16x8.relaxed_dot_i8x16_i7x16_s(low, v128.and(codes, nibbles)),
    i16x8.relaxed_dot_i8x16_i7x16_s(high, v128.and(i16x8.shr_u(codes, 4), nibbles)),
  );
}

/** Four rows' totals with the most that their later dimensions can add. */
export function withTail(totals: v128, measures: v128, stage: QueryStage): v128 {
  return f32x4.relaxed_madd(f32x4.convert_i32x4_s(measures), f32x4.splat(stage.tail), totals);
}

function addToTotals(totals: usize, sums: v128, measures: v128, stage: QueryStage): v128 {
  const steps = f32x4.mul(f32x4.convert_i32x4_s(v128.and(measures, i32x4.splat(STEP_MASK))), f32x4.splat(stage.step));
  const errors = f32x4.convert_i32x4_s(v128.and(measures, i32x4.splat(ERROR_MASK)));
  const slack = f32x4.relaxed_madd(errors, f32x4.splat(stage.error), v128.load(totals));
  const total = f32x4.relaxed_madd(f32x4.convert_i32x4_s(sums), steps, slack);
  v128.store(totals, total);
  return inline.always(withTail(total, measures, stage));
}

/**
 * Adds to 16 rows' totals the most that this stage's dimensions can contribute to their scores.
 * Returns, spread over four lanes, the most that any of them can still reach.
 */
export function addStage(totals: usize, block: usize, width: usize, stage: QueryStage): v128 {
  const nibbles = v128.load(NIBBLES);
  // The sums may wrap around on the way; they end within 16 bits.
  let first = i16x8.splat(<i16>stage.bias);
  let second = first;
  let query = changetype<usize>(stage) + HEADER_BYTES;
  // A longer body would not fit the registers, since V8 moves all its loads to the top.
  for (let at = block + 64, end = at + 8 * width; at < end; at += 64, query += 64) {
    let low = v128.load(query);
    let high = v128.load(query, 16);
    first = i16x8.add(first, inline.always(products(v128.load(at), low, high, nibbles)));
    second = i16x8.add(second, inline.always(products(v128.load(at, 16), low, high, nibbles)));
    low = v128.load(query, 32);
    high = v128.load(query, 48);
    first = i16x8.add(first, inline.always(products(v128.load(at, 32), low, high, nibbles)));
    second = i16x8.add(second, inline.always(products(v128.load(at, 48), low, high, nibbles)));
  }
  const a = inline.always(addToTotals(totals, i32x4.extend_low_i16x8_s(first), v128.load(block), stage));
  const b = inline.always(addToTotals(totals + 16, i32x4.extend_high_i16x8_s(first), v128.load(block, 16), stage));
  const c = inline.always(addToTotals(totals + 32, i32x4.extend_low_i16x8_s(second), v128.load(block, 32), stage));
  const d = inline.always(addToTotals(totals + 48, i32x4.extend_high_i16x8_s(second), v128.load(block, 48), stage));
  return f32x4.pmax(f32x4.pmax(a, b), f32x4.pmax(c, d));
}
