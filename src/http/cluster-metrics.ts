import { AggregatorRegistry, type Registry } from 'prom-client';

export type Snapshot = Awaited<ReturnType<Registry['getMetricsAsJSON']>>;

const CUMULATIVE: readonly unknown[] = ['counter', 'histogram'];

/** Sums workers' metrics. What a dead worker had counted stays in, since Prometheus takes any drop for a reset to 0. */
export class ClusterMetrics {
  readonly #live = new Map<number, Snapshot>();
  readonly #retired: Snapshot[] = [];

  record(worker: number, snapshot: Snapshot): void {
    this.#live.set(worker, snapshot);
  }

  retire(worker: number): void {
    const last = this.#live.get(worker);
    this.#live.delete(worker);
    if (last) this.#retired.push(last.filter(({ type }) => CUMULATIVE.includes(type)));
  }

  text(): Promise<string> {
    return AggregatorRegistry.aggregate([...this.#live.values(), ...this.#retired]).metrics();
  }
}
