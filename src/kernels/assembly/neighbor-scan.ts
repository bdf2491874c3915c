// Finds the rows whose score may reach a threshold. The caller rescores them from their true vectors.
import { groupBytes, measureCloseness, toPoint } from './neighbors/centroids';
import { BLOCK_ROWS, BlockSummary, ERROR_MASK, LIST_ROWS, STEP_MASK, stageBytes, stageEnd } from './neighbors/format';
import { clusterOf, forgetVisits, frontier, listOf, visit } from './neighbors/frontier';
import { clear, heapSize, pop, push, topKey } from './neighbors/heap';
import { bestCloseness, priorities, rankRuns, setShortlist, takeCluster } from './neighbors/shortlist';
import { addStage, QueryStage, queryStageBytes, withTail } from './neighbors/stage';
import { closenessAt, prepareTerm, Term } from './neighbors/term';

export { setLists } from './neighbors/frontier';

/** Covers the rounding of the query's head to 16 bits (at most 2.5e-4) and all float32 arithmetic. */
const MARGIN: f32 = 5e-4;
const QUEUE_BLOCKS: usize = 256;

// The index.
let stride: usize;
let clusters: usize;
let blocks: usize;
let centroids: usize;
let firstBlocks: usize;
let summaries: usize;
let ranks: usize;
let stages: usize;

// Working memory.
let termBytes: usize;
/** Blocks waiting to be scored, each with the place of its totals. */
let queue: usize;
let queued: usize = 0;
let totals: usize;
/** Rows by their upper bound. */
let candidates: usize;
/** The best k lower bounds, negated. */
let assured: usize;

// The search in hand.
let firstTerm: usize;
let termCount: usize;
/** Whether the score is 3CosMul's, and not the cosine to one term. */
let multiplies: bool;
let k: usize;
let rankLimit: i32;
let threshold: f32;
let nearestCloseness: f32;
/** Stages scored, a block at a time, since `begin`. */
let work: i32;

export function setIndex(
  rowStride: usize,
  clusterCount: usize,
  blockCount: usize,
  centroidsAt: usize,
  firstBlocksAt: usize,
  summariesAt: usize,
  ranksAt: usize,
  stagesAt: usize,
): void {
  stride = rowStride;
  clusters = clusterCount;
  blocks = blockCount;
  centroids = centroidsAt;
  firstBlocks = firstBlocksAt;
  summaries = summariesAt;
  ranks = ranksAt;
  stages = stagesAt;
}

export function setWorkspace(
  bytesPerTerm: usize,
  queueAt: usize,
  totalsAt: usize,
  prioritiesAt: usize,
  candidatesAt: usize,
  assuredAt: usize,
): void {
  termBytes = bytesPerTerm;
  queue = queueAt;
  totals = totalsAt;
  setShortlist(prioritiesAt, clusters);
  candidates = candidatesAt;
  assured = assuredAt;
}

export function prepare(at: usize, vector: usize, sign: f32, errorShare: f32, tailShare: f32): void {
  const head = stageEnd(0, stride);
  toPoint(totals, vector, head);
  measureCloseness(closenessAt(at, 0), totals, head, centroids, clusters);
  prepareTerm(changetype<Term>(at), closenessAt(at, clusters), vector, stride, errorShare, tailShare);
  changetype<Term>(at).sign = sign;
}

/** Turns to a query. Only ranks below `limit` count. */
export function begin(terms: usize, count: usize, product: bool, wanted: usize, limit: i32, least: f32): void {
  firstTerm = terms;
  termCount = count;
  multiplies = product;
  k = wanted;
  rankLimit = limit;
  threshold = least;
  work = 0;
  clear(candidates);
  clear(assured);
  if (frontier) clear(frontier);
}

/** Readies `probe`. */
export function rankClusters(): void {
  memory.copy(priorities, closenessAt(firstTerm, 0), 4 * clusters);
  for (let term = firstTerm + termBytes; term < firstTerm + termCount * termBytes; term += termBytes) {
    for (let at: usize = 0; at < 4 * clusters; at += 16) {
      v128.store(priorities + at, f32x4.add(v128.load(priorities + at), v128.load(closenessAt(term, 0) + at)));
    }
  }
  rankRuns();
  nearestCloseness = bestCloseness();
}

/**
 * Scans unvisited clusters, nearest first. Stops at one that lies beyond the nearest by more than `reach` times the
 * distance of the k-th best row, all squared, and returns true; or returns false once the work passes `budget`.
 */
export function probe(reach: f32, budget: f64): bool {
  while (<f64>work < budget) {
    const closeness = bestCloseness();
    if (closeness < -1e5 || nearestCloseness - closeness > reach * (1 - threshold)) return true;
    const cluster = takeCluster(closeness);
    enqueueCluster(cluster);
    scoreQueue();
    store<f32>(closenessAt(firstTerm, cluster), -Infinity);
    work++;
  }
  return false;
}

/** Goes on from `probe` to the blocks that hold the listed neighbours of each of the best k rows, except `stranger`. */
export function walk(stranger: i32, budget: f64): void {
  forgetVisits(blocks);
  while (<f64>work < budget && heapSize(frontier) > 0 && topKey(frontier) >= threshold) {
    const rank = pop(frontier);
    for (let at = listOf(rank), end = at + 4 * LIST_ROWS; at < end && rank != stranger; at += 4) {
      const block = load<u32>(at) / <u32>BLOCK_ROWS;
      if (visit(block)) enqueue(clusterOf(block, firstBlocks, clusters), block, block + 1);
    }
    scoreQueue();
  }
}

/** Scans those of a range of clusters that `probe` has not. */
export function sweep(first: usize, end: usize): void {
  for (let cluster = first; cluster < end; cluster++) enqueueCluster(cluster);
  scoreQueue();
}

/** Takes the most promising row found, or returns −1 if none can reach `least`. */
export function nextCandidate(least: f32): i32 {
  threshold = max(threshold, least);
  return heapSize(candidates) > 0 && topKey(candidates) >= threshold ? pop(candidates) : -1;
}

export function workDone(): i32 {
  return work;
}

function totalsAt(place: usize, term: usize): usize {
  return totals + 64 * (term * QUEUE_BLOCKS + place);
}

function enqueueCluster(cluster: usize): void {
  enqueue(cluster, load<u32>(firstBlocks + 4 * cluster), load<u32>(firstBlocks + 4 * cluster, 4));
}

/** Queues blocks of a cluster not yet probed, but for those that the triangle inequality puts too far away. */
function enqueue(cluster: usize, first: u32, end: u32): void {
  if (load<f32>(closenessAt(firstTerm, cluster)) == -Infinity) return;
  const query = changetype<Term>(firstTerm);
  const halfSquare = load<f32>(centroids + (cluster / 16) * groupBytes(stageEnd(0, stride)) + 4 * (cluster % 16));
  const square = query.headSquare - 2 * (load<f32>(closenessAt(firstTerm, cluster)) + MARGIN);
  const distance = f32x4.splat(sqrt(abs(square)) * f32(square > 0));
  for (let block = first; block < end; block++) {
    const summary = changetype<BlockSummary>(summaries + 16 * block);
    if (summary.firstRank >= rankLimit) return;
    const signs = f32x4(-1, 1, -1, 0);
    const own = f32x4.replace_lane(f32x4.replace_lane(distance, 1, -query.tail), 2, query.tail);
    const gaps = f32x4.pmax(f32x4.splat(0), f32x4.add(own, f32x4.mul(signs, v128.load(changetype<usize>(summary)))));
    const squares = f32x4.mul(gaps, gaps);
    const apart = f32x4.extract_lane(squares, 0) + f32x4.extract_lane(squares, 1) + f32x4.extract_lane(squares, 2);
    if (!multiplies && 1 - apart / 2 + MARGIN < threshold) continue;
    if (queued == QUEUE_BLOCKS) scoreQueue();
    store<u32>(queue + 8 * queued, block);
    store<u32>(queue + 8 * queued, queued, 4);
    for (let term: usize = 0; term < termCount; term++) {
      const start = f32x4.splat(load<f32>(closenessAt(firstTerm + term * termBytes, cluster)) + halfSquare + MARGIN);
      const into = totalsAt(queued, term);
      v128.store(into, start);
      v128.store(into, start, 16);
      v128.store(into, start, 32);
      v128.store(into, start, 48);
    }
    queued++;
  }
}

/** Takes the queued blocks through the stages, dropping each as soon as none of its rows can reach the threshold. */
function scoreQueue(): void {
  let end = queue + 8 * queued;
  queued = 0;
  let codes = stages;
  let stage = closenessAt(firstTerm, clusters);
  const least = f32x4.splat(threshold);
  for (let start: usize = 0; start < stride && end > queue; start = stageEnd(start, stride)) {
    const width = stageEnd(start, stride) - start;
    const blockBytes = BLOCK_ROWS * stageBytes(width);
    work += <i32>(((end - queue) / 8) * termCount * ((width + 63) / 64));
    let kept = queue;
    for (let entry = queue; entry < end; entry += 8) {
      const block = codes + blockBytes * load<u32>(entry);
      const place = load<u32>(entry, 4);
      const most = !multiplies
        ? inline.always(addStage(totalsAt(place, 0), block, width, changetype<QueryStage>(stage)))
        : addStageOfProduct(place, block, width, stage);
      store<u64>(kept, load<u64>(entry));
      kept += 8 * usize(v128.any_true(f32x4.ge(most, least)));
    }
    end = kept;
    codes += blocks * blockBytes;
    stage += queryStageBytes(width);
  }
  for (let entry = queue; entry < end; entry += 8) collect(load<u32>(entry), load<u32>(entry, 4));
}

/** The same as `addStage` for 3CosMul. Leaves each row's bound in the totals after the last term's. */
function addStageOfProduct(place: usize, block: usize, width: usize, stage: usize): v128 {
  for (let term: usize = 0; term < termCount; term++) {
    addStage(totalsAt(place, term), block, width, changetype<QueryStage>(stage + term * termBytes));
  }
  const half = f32x4.splat(0.5);
  let most = f32x4.splat(0);
  for (let at: usize = 0; at < 64; at += 16) {
    let above = f32x4.splat(1);
    let below = above;
    for (let term: usize = 0; term < termCount; term++) {
      const own = changetype<QueryStage>(stage + term * termBytes);
      const bound = f32x4.mul(half, withTail(v128.load(totalsAt(place, term) + at), v128.load(block + at), own));
      if (changetype<Term>(firstTerm + term * termBytes).sign > 0) above = f32x4.mul(above, f32x4.add(half, bound));
      else below = f32x4.mul(below, f32x4.pmax(f32x4.splat(0), f32x4.sub(half, bound)));
    }
    const scores = f32x4.div(above, f32x4.add(below, f32x4.splat(1e-6)));
    v128.store(totalsAt(place, termCount) + at, scores);
    most = f32x4.pmax(most, scores);
  }
  return most;
}

/** Makes candidates of the rows of a block that passed every stage. */
function collect(block: usize, place: usize): void {
  const bounds = totalsAt(place, multiplies ? termCount : 0);
  for (let row: usize = 0; row < BLOCK_ROWS; row++) {
    const upper = load<f32>(bounds + 4 * row);
    if (upper < threshold) continue;
    const rank = load<i32>(ranks + 4 * (block * BLOCK_ROWS + row));
    if (rank >= rankLimit) return;
    push(candidates, upper, rank);
    if (multiplies || k == 0) continue;
    const lower = upper - 2 * slackOf(block, row);
    if (lower <= threshold) continue;
    push(assured, -lower, 0);
    if (frontier) push(frontier, lower, rank);
    if (heapSize(assured) > k) pop(assured);
    if (heapSize(assured) == k) threshold = -topKey(assured);
  }
}

/** How much of a row's bound is allowance for the rounding of its codes and of the query. */
function slackOf(block: usize, row: usize): f32 {
  let slack = MARGIN;
  let codes = stages;
  let stage = closenessAt(firstTerm, clusters);
  for (let start: usize = 0; start < stride; start = stageEnd(start, stride)) {
    const width = stageEnd(start, stride) - start;
    const measures = load<i32>(codes + block * BLOCK_ROWS * stageBytes(width) + 4 * row);
    const query = changetype<QueryStage>(stage);
    slack += <f32>(measures & ERROR_MASK) * query.error + <f32>(measures & STEP_MASK) * query.rounding;
    codes += blocks * BLOCK_ROWS * stageBytes(width);
    stage += queryStageBytes(width);
  }
  return slack;
}
