// biome-ignore-all lint/style/useConst: train/shared-kernel.ts sets the exported variables.
// GloVe: weighted least squares on the logarithms of co-occurrence counts, by AdaGrad. A word meets eight of its
// contexts at once, so its own row is read and moved once for the eight. Threads share the rows without locks.
import { exp, log, madd, sum, sumEach } from './training/lanes';
import { prefetch } from './training/terms';

export { randomize } from './training/random';

// A group, as train/cooccurrences.ts writes it: a word, eight contexts, and their counts (0 in a spare place).
const CONTEXTS: usize = 4;
const COUNTS: usize = 36;
const GROUP_BYTES: usize = 68;

/** A row is a vector of `vectorBytes`, its sums of squared gradients, a bias and the bias's sum. The sums start at 1. */
export let vectorBytes: usize = 0;
export let rowBytes: usize = 0;
export let words: usize = 0;
export let contexts: usize = 0;
export let xMax: f32 = 0;
export let alpha: f32 = 0;

// The rest belongs to one thread.
export let block: usize = 0;
/** For each of the eight contexts: its row's address, and 32 bytes on, its weighted error times the rate. */
export let errors: usize = 0;

/** 1 / √x within 0.1%: a guess from the bits and a Newton step cost a third of a square root and a division. */
function inverseRoot(x: v128): v128 {
  const guess = i32x4.sub(i32x4.splat(0x5f1ffff9), i32x4.shr_u(x, 1));
  const correction = f32x4.relaxed_nmadd(f32x4.mul(x, guess), guess, f32x4.splat(2.3892446));
  return f32x4.mul(f32x4.mul(guess, f32x4.splat(0.70395225)), correction);
}

/** One AdaGrad step for four numbers of a row. */
function descend(address: usize, sumsAddress: usize, values: v128, gradient: v128): void {
  const sums = v128.load(sumsAddress);
  v128.store(address, f32x4.relaxed_nmadd(gradient, inline.always(inverseRoot(sums)), values));
  v128.store(sumsAddress, inline.always(madd(gradient, gradient, sums)));
}

/** The step's own squares are counted before it is taken, or a word's first eight errors would throw its bias far off. */
function descendBias(row: usize, gradient: f32, squared: f32): void {
  const bias = row + 2 * vectorBytes;
  const squares = load<f32>(bias, 4) + squared;
  store<f32>(bias, load<f32>(bias) - gradient / sqrt(squares));
  store<f32>(bias, squares, 4);
}

/** The model's guess at the log counts of the four contexts whose rows are listed at `rows`. */
function predict(word: usize, rows: usize): v128 {
  const bytes = vectorBytes;
  const rowA = load<usize>(rows);
  const rowB = load<usize>(rows, 4);
  const rowC = load<usize>(rows, 8);
  const rowD = load<usize>(rows, 12);
  let a = v128.load32_zero(rowA + 2 * bytes);
  let b = v128.load32_zero(rowB + 2 * bytes);
  let c = v128.load32_zero(rowC + 2 * bytes);
  let d = v128.load32_zero(rowD + 2 * bytes);
  for (let at: usize = 0; at < bytes; at += 16) {
    const values = v128.load(word + at);
    a = inline.always(madd(values, v128.load(rowA + at), a));
    b = inline.always(madd(values, v128.load(rowB + at), b));
    c = inline.always(madd(values, v128.load(rowC + at), c));
    d = inline.always(madd(values, v128.load(rowD + at), d));
  }
  return f32x4.add(inline.always(sumEach(a, b, c, d)), v128.load32_splat(word + 2 * bytes));
}

function descendVectors(word: usize): void {
  const bytes = vectorBytes;
  const list = errors;
  for (let at: usize = 0; at < bytes; at += 16) {
    const values = v128.load(word + at);
    let gradient = f32x4.splat(0);
    for (let entry = list; entry < list + 32; entry += 4) {
      const address = load<usize>(entry) + at;
      const error = v128.load32_splat(entry, 32);
      const context = v128.load(address);
      gradient = inline.always(madd(error, context, gradient));
      inline.always(descend(address, address + bytes, context, f32x4.mul(error, values)));
    }
    inline.always(descend(word + at, word + bytes + at, values, gradient));
  }
}

/** Trains on the block and returns the mean cost of a count. */
export function train(bytes: usize, rate: f32, _seed: u32): f64 {
  const zero = f32x4.splat(0);
  const logXMax = log(f32x4.splat(xMax));
  let cost = zero;
  let cells: i32 = 0;
  for (let group = block; group < block + bytes; group += GROUP_BYTES) {
    const word = words + load<usize>(group) * rowBytes;
    inline.always(prefetch(word, rowBytes));
    for (let at: usize = 0; at < 32; at += 4) {
      const context = contexts + load<usize>(group + at, CONTEXTS) * rowBytes;
      store<usize>(errors + at, context);
      inline.always(prefetch(context, rowBytes));
    }
    for (let half: usize = 0; half < 32; half += 16) {
      const counts = v128.load(group + half, COUNTS);
      const present = f32x4.gt(counts, zero);
      const logCounts = inline.always(log(counts));
      const logWeights = f32x4.mul(f32x4.pmin(f32x4.sub(logCounts, logXMax), zero), f32x4.splat(alpha));
      const error = f32x4.sub(predict(word, errors + half), logCounts);
      const weighted = v128.and(f32x4.mul(error, inline.always(exp(v128.and(logWeights, present)))), present);
      cost = madd(weighted, error, cost);
      cells += popcnt<i32>(i32x4.bitmask(present));
      v128.store(errors + half, f32x4.mul(weighted, f32x4.splat(rate)), 32);
    }
    descendVectors(word);
    // As in Stanford's GloVe, the biases learn at a rate of 1.
    let total: f32 = 0;
    let squared: f32 = 0;
    for (let at: usize = 0; at < 32; at += 4) {
      const gradient = load<f32>(errors + at, 32) / rate;
      descendBias(load<usize>(errors + at), gradient, gradient * gradient);
      total += gradient;
      squared += gradient * gradient;
    }
    descendBias(word, total, squared);
  }
  return sum(cost) / f32(cells) / 2;
}
