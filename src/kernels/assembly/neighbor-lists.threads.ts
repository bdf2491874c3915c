// Finds each row's nearest rows by comparing all pairs within small groups. A row is named by its place in the index.
// A list keeps the best that it was ever offered, so the order in which threads work does not change the result.
import { LIST_ROWS, NO_RANK, POINT_ZERO } from './neighbors/format';
import { prefetch } from './training/terms';

/** A list is its keys, falling, then its rows. A key is a score above the low half of the row, which breaks ties. */
const ROWS_AT: usize = 4 * LIST_ROWS;
const LIST_BYTES: usize = 2 * ROWS_AT;
/** A circle is the first rows of a list, then rows that have its owner among their first, then −1s. */
const CIRCLE_OWN: usize = 12;
const CIRCLE_ROWS: usize = 24;

// Shared by all threads.
let stride: usize;
let points: usize;
let ranks: usize;
let lists: usize;
let locks: usize;
let circles: usize;

// The group in hand: its points, interleaved in fours, then 16 bits for each member.
let members: usize;
let tiles: usize;
let biases: usize;
let floors: usize;
let scores: usize;

export function setLists(
  rowStride: usize,
  pointsAt: usize,
  ranksAt: usize,
  listsAt: usize,
  locksAt: usize,
  circlesAt: usize,
): void {
  stride = rowStride;
  points = pointsAt;
  ranks = ranksAt;
  lists = listsAt;
  locks = locksAt;
  circles = circlesAt;
}

export function setGroup(tilesAt: usize, biasesAt: usize, floorsAt: usize, scoresAt: usize): void {
  tiles = tilesAt;
  biases = biasesAt;
  floors = floorsAt;
  scores = scoresAt;
}

/** Fills each list with its own row, under the lowest key. */
export function clearLists(places: usize): void {
  for (let place: usize = 0; place < places; place++) {
    for (let at = lists + place * LIST_BYTES, end = at + ROWS_AT; at < end; at += 16) {
      v128.store(at, i32x4.splat(i32.MIN_VALUE));
      v128.store(at, i32x4.splat(<i32>place), ROWS_AT);
    }
  }
}

/** Whether a value is among the first `count`, a multiple of 4. */
function holds(values: usize, count: usize, value: i32): bool {
  const wanted = i32x4.splat(value);
  let found = i32x4.eq(v128.load(values), wanted);
  for (let at: usize = 16; at < 4 * count; at += 16) found = v128.or(found, i32x4.eq(v128.load(values + at), wanted));
  return v128.any_true(found);
}

function insert(list: usize, key: i32, row: i32): void {
  const newKey = i32x4.splat(key);
  const newRow = i32x4.splat(row);
  let lastKeys = newKey;
  let lastRows = newRow;
  for (let at = list; at < list + ROWS_AT; at += 16) {
    const keys = v128.load(at);
    const rows = v128.load(at, ROWS_AT);
    const earlierKeys = i32x4.shuffle(lastKeys, keys, 3, 4, 5, 6);
    const moved = v128.bitselect(i32x4.shuffle(lastRows, rows, 3, 4, 5, 6), newRow, i32x4.gt_s(newKey, earlierKeys));
    v128.store(at, i32x4.max_s(keys, i32x4.min_s(earlierKeys, newKey)));
    v128.store(at, v128.bitselect(moved, rows, i32x4.gt_s(newKey, keys)), ROWS_AT);
    lastKeys = keys;
    lastRows = rows;
  }
}

function offer(member: usize, other: usize, score: i32): void {
  if (score < load<i16>(floors + 2 * member)) return;
  const place = load<u32>(members + 4 * member);
  const row = load<i32>(members + 4 * other);
  const list = lists + place * LIST_BYTES;
  const key = (score << 16) | (row & 0xffff);
  // Most offers are of rows already listed, and need no lock.
  if (inline.always(holds(list, LIST_ROWS, key))) return;
  while (atomic.xchg<u8>(locks + place, 1)) {}
  if (!inline.always(holds(list, LIST_ROWS, key))) inline.always(insert(list, key, row));
  store<i16>(floors + 2 * member, load<i16>(list, ROWS_AT - 2));
  atomic.store<u8>(locks + place, 0);
}

function pointOf(member: usize): usize {
  return points + stride * load<u32>(ranks + 4 * load<u32>(members + 4 * member));
}

function tileOf(member: usize): usize {
  return tiles + stride * (member & ~3) + 16 * (member & 3);
}

function gather(count: usize): void {
  // The copy would wait for one row at a time; these loads wait for them all together.
  for (let member: usize = 0; member < count; member++) {
    inline.always(prefetch(pointOf(member), stride));
    store<i16>(floors + 2 * member, load<i16>(lists + load<u32>(members + 4 * member) * LIST_BYTES, ROWS_AT - 2));
  }
  for (let member: usize = 0; member < count; member++) {
    let sums = i16x8.splat(0);
    for (let at = pointOf(member), end = at + stride, into = tileOf(member); at < end; at += 16, into += 64) {
      v128.store(into, v128.load(at));
      sums = i16x8.add(sums, i16x8.extadd_pairwise_i8x16_u(v128.load(at)));
    }
    sums = inline.always(sumEach(sums, sums, sums, sums));
    // Two rows' biases take the zero point out of their product, modulo 2^16.
    store<i16>(biases + 2 * member, POINT_ZERO * ((POINT_ZERO / 2) * <i32>stride - i16x8.extract_lane_u(sums, 0)));
  }
}

/** The sum of each vector's lanes, in the first four lanes. */
function sumEach(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i16x8.add(i16x8.shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11), i16x8.shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15));
  const cd = i16x8.add(i16x8.shuffle(c, d, 0, 8, 1, 9, 2, 10, 3, 11), i16x8.shuffle(c, d, 4, 12, 5, 13, 6, 14, 7, 15));
  const halves = i16x8.add(i32x4.shuffle(ab, cd, 0, 4, 1, 5), i32x4.shuffle(ab, cd, 2, 6, 3, 7));
  return i16x8.add(halves, i64x2.shuffle(halves, halves, 1, 1));
}

function addProducts(sums: v128, a: v128, b: v128): v128 {
  return i16x8.add(sums, i16x8.relaxed_dot_i8x16_i7x16_s(a, b));
}

/** Scores a member and the next against all before them. The sums wrap around on the way, and end within 16 bits. */
function scorePair(member: usize, first: usize, second: usize): void {
  const own = tileOf(member);
  const ownEnd = own + 4 * stride;
  for (let tile = tiles; tile <= own; first += 8, second += 8) {
    let a0 = i16x8.splat(0);
    let a1 = a0;
    let a2 = a0;
    let a3 = a0;
    let b0 = a0;
    let b1 = a0;
    let b2 = a0;
    let b3 = a0;
    for (let at = own; at < ownEnd; at += 64, tile += 64) {
      const a = v128.load(at);
      const b = v128.load(at, 16);
      let other = v128.load(tile);
      a0 = inline.always(addProducts(a0, a, other));
      b0 = inline.always(addProducts(b0, b, other));
      other = v128.load(tile, 16);
      a1 = inline.always(addProducts(a1, a, other));
      b1 = inline.always(addProducts(b1, b, other));
      other = v128.load(tile, 32);
      a2 = inline.always(addProducts(a2, a, other));
      b2 = inline.always(addProducts(b2, b, other));
      other = v128.load(tile, 48);
      a3 = inline.always(addProducts(a3, a, other));
      b3 = inline.always(addProducts(b3, b, other));
    }
    v128.store64_lane(first, inline.always(sumEach(a0, a1, a2, a3)), 0);
    v128.store64_lane(second, inline.always(sumEach(b0, b1, b2, b3)), 0);
  }
}

function offerEarlier(member: usize, products: usize): void {
  const bias = v128.load16_splat(biases + 2 * member);
  for (let first: usize = 0; first < member; first += 8) {
    const found = i16x8.add(i16x8.add(v128.load(products + 2 * first), v128.load(biases + 2 * first)), bias);
    const floor = i16x8.min_s(v128.load(floors + 2 * first), v128.load16_splat(floors + 2 * member));
    let wanted = i16x8.bitmask(i16x8.gt_s(floor, found)) ^ 0xff;
    if (wanted == 0) continue;
    v128.store(products + 2 * first, found);
    for (; wanted != 0 && first + ctz(wanted) < member; wanted &= wanted - 1) {
      const other = first + ctz(wanted);
      const score = load<i16>(products + 2 * other);
      inline.always(offer(member, other, score));
      inline.always(offer(other, member, score));
    }
  }
}

/** Offers each of these distinct rows to all the others. */
export function join(group: usize, count: usize): void {
  members = group;
  gather(count);
  const second = scores + 2 * count + 16;
  for (let member: usize = 0; member < count; member += 2) {
    scorePair(member, scores, second);
    offerEarlier(member, scores);
    if (member + 1 < count) offerEarlier(member + 1, second);
  }
}

function circleAt(place: usize): usize {
  return circles + 4 * CIRCLE_ROWS * place;
}

/** Notes who is near whom, so that a round of `joinCircles` does not depend on what it has already found. */
export function drawCircles(places: usize): void {
  for (let place: usize = 0; place < places; place++) {
    const circle = circleAt(place);
    let size: usize = 0;
    memory.fill(circle, 0xff, 4 * CIRCLE_ROWS);
    for (let at = lists + place * LIST_BYTES; size < CIRCLE_OWN && load<i32>(at) > i32.MIN_VALUE; at += 4) {
      store<u32>(circle + 4 * size++, load<u32>(at, ROWS_AT));
    }
    store<u8>(locks + place, size);
  }
  // The closest ties get the room first. No list is locked now, so the locks count each circle's rows.
  for (let from: usize = 0; from < CIRCLE_OWN; from += 4) {
    for (let place: usize = 0; place < places; place++) {
      for (let at = circleAt(place) + 4 * from, end = at + 16; at < end && load<i32>(at) >= 0; at += 4) {
        const owner = load<u32>(at);
        const size = <usize>load<u8>(locks + owner);
        if (size == CIRCLE_ROWS || inline.always(holds(circleAt(owner), CIRCLE_ROWS, <i32>place))) continue;
        store<u32>(circleAt(owner) + 4 * size, place);
        store<u8>(locks + owner, size + 1);
      }
    }
  }
  memory.fill(locks, 0, places);
}

/** Two rows that are near a third are likely to be near each other. */
export function joinCircles(first: usize, end: usize): void {
  for (let place = first; place < end; place++) {
    let size: usize = 0;
    while (size < CIRCLE_ROWS && load<i32>(circleAt(place) + 4 * size) >= 0) size++;
    join(circleAt(place), size);
  }
}

/** Leaves the lists where the circles were, by rank and without their keys. */
export function sortByRank(places: usize): void {
  for (let place: usize = 0; place < places; place++) {
    const rank = load<i32>(ranks + 4 * place);
    if (rank != NO_RANK) memory.copy(circles + ROWS_AT * rank, lists + place * LIST_BYTES + ROWS_AT, ROWS_AT);
  }
}
