/** The normal quantile for 95% confidence. */
const Z = 1.959963984540054;

export type Interval = readonly [low: number, high: number];

/** null where it is undefined: one side does not vary. */
export function pearson(xs: readonly number[], ys: readonly number[]): number | null {
  if ([xs, ys].some((values) => values.every((value) => value === values[0]))) return null;
  const [dx, dy] = [xs, ys].map(centered);
  const product = (a: number[], b: number[]): number => a.reduce((sum, value, at) => sum + value * b[at], 0);
  return Math.max(-1, Math.min(1, product(dx, dy) / Math.sqrt(product(dx, dx) * product(dy, dy))));
}

export function spearman(xs: readonly number[], ys: readonly number[]): number | null {
  return pearson(meanRanks(xs), meanRanks(ys));
}

/** Fisher's transformation, with Bonett and Wright's standard error for ranks. It needs four items. */
export function spearmanInterval(correlation: number | null, count: number): Interval | null {
  if (correlation === null || count < 4) return null;
  const margin = Z * Math.sqrt((1 + correlation ** 2 / 2) / (count - 3));
  return [Math.tanh(Math.atanh(correlation) - margin), Math.tanh(Math.atanh(correlation) + margin)];
}

/** Wilson's score interval, which stays sound near 0 and 1. */
export function accuracyInterval(correct: number, count: number): Interval {
  const center = (correct + Z ** 2 / 2) / (count + Z ** 2);
  const margin = (Z * Math.sqrt((correct * (count - correct)) / count + Z ** 2 / 4)) / (count + Z ** 2);
  return [Math.max(0, center - margin), Math.min(1, center + margin)];
}

function centered(values: readonly number[]): number[] {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return values.map((value) => value - mean);
}

/** Tied values share the mean of their ranks. */
function meanRanks(values: readonly number[]): number[] {
  const order = [...values.keys()].sort((a, b) => values[a] - values[b]);
  const ranks = values.map(() => 0);
  for (let start = 0, end = 0; start < order.length; start = end) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let at = start; at < end; at++) ranks[order[at]] = (start + end - 1) / 2;
  }
  return ranks;
}
