// A binary max-heap in memory: its size, then pairs of a float key and an integer value.

export function heapSize(heap: usize): usize {
  return load<u32>(heap);
}

export function topKey(heap: usize): f32 {
  return load<f32>(heap, 8);
}

export function clear(heap: usize): void {
  store<u32>(heap, 0);
}

export function push(heap: usize, key: f32, value: i32): void {
  let at = heapSize(heap) + 1;
  store<u32>(heap, at);
  for (; at > 1 && load<f32>(heap + 8 * (at >> 1)) < key; at >>= 1) {
    store<u64>(heap + 8 * at, load<u64>(heap + 8 * (at >> 1)));
  }
  store<f32>(heap + 8 * at, key);
  store<i32>(heap + 8 * at, value, 4);
}

/** Removes the top and returns its value. */
export function pop(heap: usize): i32 {
  const value = load<i32>(heap, 12);
  const last = heap + 8 * heapSize(heap);
  const size = heapSize(heap) - 1;
  store<u32>(heap, size);
  let at: usize = 1;
  for (let child: usize = 2; child <= size; at = child, child *= 2) {
    child += usize(child < size) & usize(load<f32>(heap + 8 * child, 8) > load<f32>(heap + 8 * child));
    if (load<f32>(heap + 8 * child) <= load<f32>(last)) break;
    store<u64>(heap + 8 * at, load<u64>(heap + 8 * child));
  }
  store<u64>(heap + 8 * at, load<u64>(last));
  return value;
}
