import { executionAsyncResource } from 'node:async_hooks';

const kept: object[] = [];

/**
 * Holds on to one of `process.nextTick`'s records. If a full collection finds none alive, as it does in a server that
 * is idle, V8 forgets their shape and builds each later one on its slow path, which costs each request as much as
 * its lookup.
 */
export function keepTicksFast(): void {
  process.nextTick(() => kept.push(executionAsyncResource()));
}
