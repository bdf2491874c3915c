// biome-ignore-all lint/style/useConst: train/shared-kernel.ts sets the exported variables.
// Skip-gram and CBOW with negative sampling. Four neighbouring centre words are trained at once, against the same
// noise words, and each token's n-gram rows are read once and moved once. Threads share the rows without locks.
import { sum } from './training/lanes';
import { addTarget, clearTargets, descend, scoreTargets, targetLoss } from './training/logistic';
import { randomBelow, randomBits, seedRandom } from './training/random';
import { gather, scatter, TERM_BYTES } from './training/terms';
import { composeWord, moveWord, rowBytes } from './training/words';

export { targets } from './training/logistic';
export { randomize } from './training/random';
export { composeWord, rowBytes, termStarts, terms } from './training/words';

const LANES = 4;
/** The loss is measured at every eighth step. */
const LOSS_MASK = 8 * LANES - 1;

export let cbow: bool = false;
export let window: i32 = 0;
export let negatives: f32 = 0;
/** How many noise words the four lanes share. They are weighted to count as `negatives` for each true word. */
export let draws: i32 = 0;
export let vocabularySize: u32 = 0;

export let output: usize = 0;
/** For each word, the chance in 2^32 that subsampling keeps it. */
export let keepChances: usize = 0;
/** Walker's alias table: for each word, the chance in 2^32 that it stands, and the word drawn otherwise. */
export let noise: usize = 0;
/** For each word, how many rows it has in the reference's model, which is its weight in a CBOW context. */
export let rowCounts: usize = 0;

// The rest belongs to one thread.
/** Word ids, negative at a line break. */
export let block: usize = 0;
export let lines: usize = 0;
export let hidden: usize = 0;
export let steps: usize = 0;
/** CBOW keeps the vectors of the tokens in reach, each followed by the steps it is owed, in a ring of this length. */
export let ringLength: i32 = 0;
export let ring: usize = 0;
export let contextTerms: usize = 0;

let length: i32 = 0;
let loss: f64 = 0;
let examples: f64 = 0;

function wordAt(position: i32): u32 {
  return load<u32>(block + 4 * position);
}

function lineAt(position: i32): i32 {
  return load<i32>(lines + 4 * position);
}

function outputRow(word: u32): usize {
  return output + word * rowBytes;
}

function ringRow(position: i32): usize {
  return ring + 2 * rowBytes * (position & (ringLength - 1));
}

/** Keeps the tokens that survive subsampling, and numbers their lines. Spare lanes at the end are on no line. */
function subsample(ids: i32): void {
  let kept = 0;
  for (let at = 0, line = 0; at < ids; at++) {
    const word = wordAt(at);
    if (i32(word) < 0) {
      line++;
      continue;
    }
    store<u32>(block + 4 * kept, word);
    store<i32>(lines + 4 * kept, line);
    kept += i32(inline.always(randomBits()) <= load<u32>(keepChances + 4 * word));
  }
  v128.store(block + 4 * kept, i32x4.splat(0));
  v128.store(lines + 4 * kept, i32x4.splat(-1));
  length = kept;
}

/** Adds noise to the true targets, whose weights sum to `truths`, and takes the step. */
function learn(first: i32, truths: v128, rate: f32): void {
  const weights = f32x4.mul(truths, f32x4.splat(negatives / f32(draws)));
  for (let draw = 0; draw < draws; draw++) {
    const word = inline.always(randomBelow(vocabularySize));
    const stands = inline.always(randomBits()) <= load<u32>(noise + 8 * word);
    addTarget(outputRow(select<u32>(word, load<u32>(noise + 8 * word, 4), stands)), f32x4.splat(0), weights);
  }
  scoreTargets(hidden, rowBytes);
  if ((first & LOSS_MASK) == 0) {
    loss += targetLoss();
    examples += sum(truths);
  }
  descend(hidden, steps, rowBytes, rate);
}

/** Where the references draw a radius for each centre, this weights a neighbour by its chance of falling within it. */
function skipgram(first: i32, rate: f32): void {
  const zero = f32x4.splat(0);
  const centerLines = v128.load(lines + 4 * first);
  let truths = zero;
  clearTargets();
  for (let position = max(first - window, 0); position < min(first + LANES + window, length); position++) {
    const distance = i32x4.abs(i32x4.sub(i32x4.splat(position - first), i32x4(0, 1, 2, 3)));
    const radii = i32x4.max_s(i32x4.sub(i32x4.splat(window + 1), distance), zero);
    const counted = v128.andnot(i32x4.eq(centerLines, i32x4.splat(lineAt(position))), i32x4.eq(distance, zero));
    const weights = f32x4.mul(f32x4.convert_i32x4_s(v128.and(radii, counted)), f32x4.splat(1 / f32(window)));
    if (!v128.any_true(weights)) continue;
    addTarget(outputRow(wordAt(position)), weights, zero);
    truths = f32x4.add(truths, weights);
  }
  for (let lane = 0; lane < LANES; lane++) composeWord(wordAt(first + lane), hidden + lane * rowBytes);
  learn(first, truths, rate);
  for (let lane = 0; lane < LANES; lane++) moveWord(wordAt(first + lane), steps + lane * rowBytes);
}

function contextOf(lane: i32): usize {
  return contextTerms + lane * (2 * window + 1) * TERM_BYTES;
}

/** Lists a centre's context within a random radius, as terms of a mean, and returns where the list ends. */
function listContext(center: i32, terms: usize): usize {
  const radius = 1 + i32(randomBelow(window));
  let end = terms;
  let total: f32 = 0;
  for (let position = max(center - radius, 0); position < min(center + radius + 1, length); position++) {
    if (position == center || lineAt(position) != lineAt(center)) continue;
    const weight = load<f32>(rowCounts + 4 * wordAt(position));
    store<usize>(end, ringRow(position));
    store<f32>(end, weight, 4);
    total += weight;
    end += TERM_BYTES;
  }
  const share: f32 = 1 / total;
  for (let term = terms; term < end; term += TERM_BYTES) store<f32>(term, load<f32>(term, 4) * share, 4);
  return end;
}

function continuousBagOfWords(first: i32, rate: f32): void {
  const zero = f32x4.splat(0);
  let truths = zero;
  clearTargets();
  for (let lane = 0; lane < LANES; lane++) {
    const terms = contextOf(lane) + TERM_BYTES;
    const end = listContext(first + lane, terms);
    store<usize>(contextOf(lane), end);
    gather(hidden + lane * rowBytes, terms, end, rowBytes);
    if (end == terms) continue;
    const weights = v128.and(f32x4.splat(1), i32x4.eq(i32x4.splat(lane), i32x4(0, 1, 2, 3)));
    addTarget(outputRow(wordAt(first + lane)), weights, zero);
    truths = f32x4.add(truths, weights);
  }
  learn(first, truths, rate);
  for (let lane = 0; lane < LANES; lane++) {
    const terms = contextOf(lane) + TERM_BYTES;
    const end = load<usize>(contextOf(lane));
    for (let term = terms; term < end; term += TERM_BYTES) store<usize>(term, load<usize>(term) + rowBytes);
    scatter(steps + lane * rowBytes, terms, end, rowBytes);
  }
}

function slideRing(rate: f32): void {
  let entered = 0;
  let left = 0;
  for (let first = 0; first < length; first += LANES) {
    for (; entered < min(first + LANES + window, length); entered++) {
      const row = ringRow(entered);
      composeWord(wordAt(entered), row);
      for (let at = rowBytes; at < 2 * rowBytes; at += 16) v128.store(row + at, f32x4.splat(0));
    }
    continuousBagOfWords(first, rate);
    const outOfReach = first + LANES < length ? first + LANES - window : length;
    for (; left < outOfReach; left++) moveWord(wordAt(left), ringRow(left) + rowBytes);
  }
}

/** Trains on the block and returns the mean loss for a true word and its noise. */
export function train(bytes: i32, rate: f32, seed: u32): f64 {
  seedRandom(seed);
  subsample(bytes / 4);
  loss = 0;
  examples = 0;
  if (cbow) slideRing(rate);
  else for (let first = 0; first < length; first += LANES) skipgram(first, rate);
  return loss / max(examples, 1);
}
