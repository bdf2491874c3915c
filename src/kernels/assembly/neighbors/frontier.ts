// Where a walk along the rows' lists has been, and where it has yet to go.
import { LIST_ROWS } from './format';

let lists: usize;
/** A heap of the good rows whose lists are yet to be followed; 0 if the index has no lists. */
export let frontier: usize = 0;
/** A bit for each block. */
let visited: usize;

export function setLists(listsAt: usize, frontierAt: usize, visitedAt: usize): void {
  lists = listsAt;
  frontier = frontierAt;
  visited = visitedAt;
}

export function listOf(rank: i32): usize {
  return lists + 4 * LIST_ROWS * rank;
}

export function forgetVisits(blocks: usize): void {
  memory.fill(visited, 0, blocks / 8 + 1);
}

/** Whether this is the first visit to a block. */
export function visit(block: u32): bool {
  const bits = <u32>load<u8>(visited + block / 8);
  store<u8>(visited + block / 8, bits | (1 << (block % 8)));
  return (bits & (1 << (block % 8))) == 0;
}

export function clusterOf(block: u32, firstBlocks: usize, clusters: usize): usize {
  let cluster: usize = 0;
  for (let size = clusters; size > 1; size -= size / 2) {
    cluster += (size / 2) * usize(load<u32>(firstBlocks + 4 * (cluster + size / 2)) <= block);
  }
  return cluster;
}
