/** One line of a suite's table. */
export interface Result {
  readonly work: string;
  readonly unit: string;
  readonly better: 'higher' | 'lower';
  readonly wordwell: number;
  /** Each peer's figure by its name. The ratio is taken against the best of them. */
  readonly peers?: Record<string, number>;
  /** With peers, the ratio to reach; without, the figure to reach. */
  readonly target?: number;
}

/** A suite's rows by name. Each can run alone, so what they share is made with `once`. */
export type Suite = Record<string, () => Promise<Result | Result[]>>;

function formatNumber(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

function cells({ work, unit, better, wordwell, peers = {}, target }: Result): string[] {
  const withUnit = (value: number): string => `${formatNumber(value)} ${unit}`.trim();
  const ratios = Object.values(peers).map((peer) => (better === 'higher' ? wordwell / peer : peer / wordwell));
  const ratio = ratios.length > 0 ? Math.min(...ratios) : undefined;
  const verdict = (goal: number): string => {
    if (ratio !== undefined) return `${goal}×, ${ratio >= goal ? 'met' : 'missed'}`;
    return `${withUnit(goal)}, ${(better === 'higher' ? wordwell >= goal : wordwell <= goal) ? 'met' : 'missed'}`;
  };
  const named = Object.entries(peers).map(([name, value]) => `${name} ${withUnit(value)}`);
  return [
    work,
    withUnit(wordwell),
    named.join('; '),
    ratio === undefined ? '' : `${formatNumber(ratio)}×`,
    target === undefined ? '' : verdict(target),
  ];
}

export function formatTable(results: Result[]): string {
  const header = ['Work', 'wordwell', 'Peers', 'Ratio', 'Target'];
  return [header, header.map(() => '---'), ...results.map(cells)].map((row) => `| ${row.join(' | ')} |`).join('\n');
}
