// biome-ignore-all lint/style/useConst: train/shared-kernel.ts sets the exported variables.
// One step of logistic regression for four hidden vectors, one to a lane, against a shared list of output rows.
// Sharing the list makes the step three small matrix products, in which each loaded number is used four times.
import { exp, log, madd, sum, sumEach } from './lanes';
import { prefetch } from './terms';

// A target: how much each lane counts it as a true and as a noise word, each lane's score and then step, and its row.
const POSITIVE: usize = 0;
const NEGATIVE: usize = 16;
const SCORE: usize = 32;
const ROW: usize = 48;
const TARGET_BYTES: usize = 64;
/** The sigmoid is flat beyond this score, and stopping here keeps the steps clear of slow denormal numbers. */
const SCORE_LIMIT: f32 = 16;

export let targets: usize = 0;
let targetsEnd: usize = 0;

export function clearTargets(): void {
  targetsEnd = targets;
}

export function addTarget(row: usize, positive: v128, negative: v128): void {
  v128.store(targetsEnd, positive, POSITIVE);
  v128.store(targetsEnd, negative, NEGATIVE);
  store<usize>(targetsEnd, row, ROW);
  targetsEnd += TARGET_BYTES;
}

/** Takes the dot products, two targets at a time; an odd last one is paired with itself. */
export function scoreTargets(hidden: usize, bytes: usize): void {
  for (let target = targets; target < targetsEnd; target += TARGET_BYTES)
    inline.always(prefetch(load<usize>(target, ROW), bytes));
  store<usize>(targetsEnd, load<usize>(targetsEnd - TARGET_BYTES, ROW), ROW);
  for (let target = targets; target < targetsEnd; target += 2 * TARGET_BYTES) {
    const rowA = load<usize>(target, ROW);
    const rowB = load<usize>(target, TARGET_BYTES + ROW);
    let a0 = f32x4.splat(0);
    let a1 = a0;
    let a2 = a0;
    let a3 = a0;
    let b0 = a0;
    let b1 = a0;
    let b2 = a0;
    let b3 = a0;
    let at: usize = 0;
    do {
      const a = v128.load(rowA + at);
      const b = v128.load(rowB + at);
      let lane = v128.load(hidden + at);
      a0 = inline.always(madd(a, lane, a0));
      b0 = inline.always(madd(b, lane, b0));
      lane = v128.load(hidden + bytes + at);
      a1 = inline.always(madd(a, lane, a1));
      b1 = inline.always(madd(b, lane, b1));
      lane = v128.load(hidden + 2 * bytes + at);
      a2 = inline.always(madd(a, lane, a2));
      b2 = inline.always(madd(b, lane, b2));
      lane = v128.load(hidden + 3 * bytes + at);
      a3 = inline.always(madd(a, lane, a3));
      b3 = inline.always(madd(b, lane, b3));
      at += 16;
    } while (at < bytes);
    v128.store(target, inline.always(sumEach(a0, a1, a2, a3)), SCORE);
    v128.store(target, inline.always(sumEach(b0, b1, b2, b3)), TARGET_BYTES + SCORE);
  }
}

/** The weighted cross-entropy of the scores. */
export function targetLoss(): f32 {
  const zero = f32x4.splat(0);
  let loss = zero;
  for (let target = targets; target < targetsEnd; target += TARGET_BYTES) {
    const score = v128.load(target, SCORE);
    const tail = exp(f32x4.neg(f32x4.pmin(f32x4.abs(score), f32x4.splat(SCORE_LIMIT))));
    const ifNoise = f32x4.add(f32x4.pmax(score, zero), log(f32x4.add(f32x4.splat(1), tail)));
    loss = madd(v128.load(target, NEGATIVE), ifNoise, loss);
    loss = madd(v128.load(target, POSITIVE), f32x4.sub(ifNoise, score), loss);
  }
  return sum(loss);
}

function scoresToSteps(rate: f32): void {
  for (let target = targets; target < targetsEnd; target += TARGET_BYTES) {
    const above = f32x4.pmax(v128.load(target, SCORE), f32x4.splat(-SCORE_LIMIT));
    const odds = inline.always(exp(f32x4.pmin(above, f32x4.splat(SCORE_LIMIT))));
    const pull = f32x4.sub(v128.load(target, POSITIVE), f32x4.mul(v128.load(target, NEGATIVE), odds));
    v128.store(target, f32x4.div(f32x4.mul(pull, f32x4.splat(rate)), f32x4.add(odds, f32x4.splat(1))), SCORE);
  }
}

/** Moves the targets' rows, and writes the four hidden vectors' own steps to `steps`. */
export function descend(hidden: usize, steps: usize, bytes: usize, rate: f32): void {
  scoresToSteps(rate);
  const end = targetsEnd;
  for (let at: usize = 0; at < bytes; at += 16) {
    const hidden0 = v128.load(hidden + at);
    const hidden1 = v128.load(hidden + bytes + at);
    const hidden2 = v128.load(hidden + 2 * bytes + at);
    const hidden3 = v128.load(hidden + 3 * bytes + at);
    let step0 = f32x4.splat(0);
    let step1 = step0;
    let step2 = step0;
    let step3 = step0;
    let target = targets;
    do {
      const address = load<usize>(target, ROW) + at;
      const row = v128.load(address);
      let factor = v128.load32_splat(target, SCORE);
      step0 = inline.always(madd(factor, row, step0));
      let moved = inline.always(madd(factor, hidden0, row));
      factor = v128.load32_splat(target, SCORE + 4);
      step1 = inline.always(madd(factor, row, step1));
      moved = inline.always(madd(factor, hidden1, moved));
      factor = v128.load32_splat(target, SCORE + 8);
      step2 = inline.always(madd(factor, row, step2));
      moved = inline.always(madd(factor, hidden2, moved));
      factor = v128.load32_splat(target, SCORE + 12);
      step3 = inline.always(madd(factor, row, step3));
      v128.store(address, inline.always(madd(factor, hidden3, moved)));
      target += TARGET_BYTES;
    } while (target < end);
    v128.store(steps + at, step0);
    v128.store(steps + bytes + at, step1);
    v128.store(steps + 2 * bytes + at, step2);
    v128.store(steps + 3 * bytes + at, step3);
  }
}
