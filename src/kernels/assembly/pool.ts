// Sums the rows of a text's pieces (its runs between ASCII white space), remembering which rows each piece has.
// Rows are added strictly in order, so the bits equal fastText's and never depend on what was cached.

// An entry is four numbers, then the addresses of the piece's rows, then its bytes.
const HASH = 0;
const BYTES = 4;
const TOKENS = 8;
const ROWS = 12;
const HEADER: usize = 16;

// The tally of the text in hand, which the caller reads, saves and restores.
const ROW_COUNT = 0;
const TOKEN_COUNT = 4;
const HASH_COUNT = 8;
const MISS_END = 12;

/** A longer search counts as a miss, so that colliding pieces cost no more than new ones. */
const MAX_PROBES: u32 = 16;

let rowBytes: usize = 0;
let sum: usize = 0;
let tally: usize = 0;
let slots: usize = 0;
let slotShift: u32 = 0;
let hashes: usize = 0;
let maxHashes: u32 = 0;

// Rows wait here to be added four at a time, which keeps four reads from memory in flight.
let first: usize = 0;
let second: usize = 0;
let third: usize = 0;
let waiting: u32 = 0;

let missHash: u32 = 0;
let missSlot: usize = 0;

export function bind(bytes: usize, sumAt: usize, tallyAt: usize, slotsAt: usize, slotBits: u32): void {
  rowBytes = bytes;
  sum = sumAt;
  tally = tallyAt;
  slots = slotsAt;
  slotShift = 32 - slotBits;
}

/** Has `scan` list the hash of every piece that holds a token, for word n-grams. */
export function listHashes(at: usize, capacity: u32): void {
  hashes = at;
  maxHashes = capacity;
}

export function reset(): void {
  waiting = 0;
  memory.fill(sum, 0, rowBytes);
  v128.store(tally, i32x4.splat(0));
}

function addFour(a: usize, b: usize, c: usize, d: usize): void {
  const to = sum;
  for (let at: usize = 0, bytes = rowBytes; at < bytes; at += 16) {
    const two = f32x4.add(f32x4.add(v128.load(to + at), v128.load(a + at)), v128.load(b + at));
    v128.store(to + at, f32x4.add(f32x4.add(two, v128.load(c + at)), v128.load(d + at)));
  }
}

export function add(row: usize): void {
  store<u32>(tally, load<u32>(tally, ROW_COUNT) + 1, ROW_COUNT);
  if (waiting == 0) first = row;
  else if (waiting == 1) second = row;
  else if (waiting == 2) third = row;
  else addFour(first, second, third, row);
  waiting = (waiting + 1) & 3;
}

/** Adds the rows that wait, with `zeros` making up the four. */
export function flush(zeros: usize): void {
  if (waiting > 0) addFour(first, waiting > 1 ? second : zeros, waiting > 2 ? third : zeros, zeros);
  waiting = 0;
}

function isSpace(byte: i32): bool {
  return byte == 32 || <u32>(byte - 9) < 5;
}

function holds(entry: usize, start: usize, bytes: usize): bool {
  if (load<usize>(entry, BYTES) != bytes) return false;
  const key = entry + HEADER + 4 * load<u32>(entry, ROWS);
  for (let at: usize = 0; at < bytes; at += 16) {
    const different = ~i8x16.bitmask(i8x16.eq(v128.load(key + at), v128.load(start + at)));
    if (<usize>ctz(different) < min<usize>(bytes - at, 16)) return false;
  }
  return true;
}

function find(hash: u32, start: usize, bytes: usize): usize {
  const home = slots + 4 * ((hash * 0x9e3779b9) >>> slotShift);
  missHash = hash;
  for (let probe: u32 = 0; probe < MAX_PROBES; probe++) {
    missSlot = home + 4 * probe;
    const entry: usize = load<u32>(missSlot);
    if (entry == 0) break;
    if (load<u32>(entry, HASH) == hash && inline.always(holds(entry, start, bytes))) return entry;
  }
  return 0;
}

/** Counts a piece whose rows have been added. */
export function count(tokens: u32): void {
  store<u32>(tally, load<u32>(tally, TOKEN_COUNT) + tokens, TOKEN_COUNT);
  const listed = load<u32>(tally, HASH_COUNT);
  if (tokens == 0 || listed >= maxHashes) return;
  store<u32>(hashes + 4 * listed, missHash);
  store<u32>(tally, listed + 1, HASH_COUNT);
}

/** Adds pieces until one is new, and returns where that starts, or else `end`. */
export function scan(from: usize, end: usize): usize {
  store<u8>(end, 32);
  for (let at = from; at < end; at++) {
    const start = at;
    let hash: u32 = 2166136261; // fastText's hash, sign extension included.
    for (let byte: i32 = load<i8>(at); !inline.always(isSpace(byte)); byte = load<i8>(++at)) {
      hash = (hash ^ byte) * 16777619;
    }
    if (at == start) continue;
    const entry = inline.always(find(hash, start, at - start));
    if (entry == 0) {
      store<u32>(tally, at, MISS_END);
      return start;
    }
    const rows = load<u32>(entry, ROWS);
    for (let index: u32 = 0; index < rows; index++) inline.always(add(load<u32>(entry + 4 * index, HEADER)));
    inline.always(count(load<u32>(entry, TOKENS)));
  }
  return end;
}

/** Completes the entry for the piece that `scan` stopped at, whose row addresses are in place. */
export function remember(entry: usize, start: usize, bytes: usize, tokens: u32, rows: u32): void {
  store<u32>(entry, missHash, HASH);
  store<u32>(entry, bytes, BYTES);
  store<u32>(entry, tokens, TOKENS);
  store<u32>(entry, rows, ROWS);
  memory.copy(entry + HEADER + 4 * rows, start, bytes);
  store<u32>(missSlot, entry);
}

/** The bucket of the word n-gram of `length` listed hashes from `start`. fastText takes them as signed. */
export function ngramBucket(start: u32, length: u32, buckets: u32): u32 {
  let hash = <u64>(<i64>load<i32>(hashes + 4 * start));
  for (let at = start + 1; at < start + length; at++) hash = hash * 116049371 + <u64>(<i64>load<i32>(hashes + 4 * at));
  return <u32>(hash % <u64>buckets);
}

/** A row's length as fastText finds it: the squares are summed one by one in float32. */
export function norm(row: usize): f32 {
  let squares: f32 = 0;
  for (let at = row; at < row + rowBytes; at += 4) squares += load<f32>(at) * load<f32>(at);
  return sqrt<f32>(squares);
}
