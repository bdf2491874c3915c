/** How much one example counts, given how many times rarer its class is than an even share. */
const WEIGHTINGS = { sqrt: Math.sqrt, balanced: (rarity: number): number => rarity, none: (): number => 1 };

export type ClassWeighting = keyof typeof WEIGHTINGS;
export const CLASS_WEIGHTINGS = Object.keys(WEIGHTINGS) as ClassWeighting[];

export function classWeights(truths: Uint32Array, classes: number, weighting: ClassWeighting): number[] {
  const counts: number[] = Array(classes).fill(0);
  for (const truth of truths) counts[truth]++;
  return counts.map((count) => WEIGHTINGS[weighting](truths.length / (classes * count)));
}
