import type { Metric, MetricValueWithName, Registry } from 'prom-client';

const BOUNDS = [0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, Number.POSITIVE_INFINITY];

interface Series {
  readonly labels: { readonly method: string; readonly route: string; readonly status: number };
  /** One for each bound. */
  readonly counts: Float64Array;
  sum: number;
}

/** A Prometheus histogram kept in plain arrays: prom-client's hashes its labels, which costs more than a lookup. */
export class Latency {
  readonly name = 'wordwell_request_duration_seconds';
  readonly #byRoute = new Map<string, Series[]>();

  constructor(registry: Registry) {
    registry.registerMetric(this as unknown as Metric);
  }

  observe(method: string, route: string, status: number, seconds: number): void {
    const all = this.#byRoute.get(route) ?? (this.#byRoute.set(route, []).get(route) as Series[]);
    let series = all.find(({ labels }) => labels.status === status && labels.method === method);
    if (!series) {
      series = { labels: { method, route, status }, counts: new Float64Array(BOUNDS.length), sum: 0 };
      all.push(series);
    }
    let bucket = 0;
    while (seconds > BOUNDS[bucket]) bucket++;
    series.counts[bucket]++;
    series.sum += seconds;
  }

  /** What a registry asks of a metric. */
  get(): object {
    const { name } = this;
    const values: MetricValueWithName<string>[] = [];
    for (const { labels, counts, sum } of [...this.#byRoute.values()].flat()) {
      let below = 0;
      for (const [bucket, bound] of BOUNDS.entries()) {
        below += counts[bucket];
        const le = Number.isFinite(bound) ? bound : '+Inf';
        values.push({ metricName: `${name}_bucket`, labels: { le, ...labels }, value: below });
      }
      values.push({ metricName: `${name}_sum`, labels, value: sum });
      values.push({ metricName: `${name}_count`, labels, value: below });
    }
    return { name, help: 'Time from a request to its reply', type: 'histogram', aggregator: 'sum', values };
  }
}
