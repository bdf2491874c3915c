const CERTAIN = 2 ** 32 - 1;

/** For each word, the chance in 2^32 that a token of it is trained on: √(t/f) + t/f at frequency f. */
export function writeKeepChances(counts: Float64Array, tokens: number, t: number, into: Uint32Array): void {
  counts.forEach((count, word) => {
    const ratio = (t * tokens) / count;
    into[word] = t > 0 ? CERTAIN * Math.min(Math.sqrt(ratio) + ratio, 1) : CERTAIN;
  });
}

/**
 * Walker's alias table for drawing words by count^power: pick a word uniformly, then keep it with the chance at
 * `into[2 × word]` or take the word after that. It fits the cache, where the references' tables of 40 MB and more do not.
 */
export function writeNoiseTable(counts: Float64Array, power: number, into: Uint32Array): void {
  const weights = counts.map((count) => count ** power);
  const mean = weights.reduce((sum, weight) => sum + weight) / weights.length;
  const light: number[] = [];
  const heavy: number[] = [];
  weights.forEach((weight, word) => {
    (weight < mean ? light : heavy).push(word);
    into[2 * word + 1] = word;
  });
  while (light.length > 0 && heavy.length > 0) {
    const word = light.pop() as number;
    const donor = heavy[heavy.length - 1];
    into[2 * word] = (CERTAIN * weights[word]) / mean;
    into[2 * word + 1] = donor;
    weights[donor] -= mean - weights[word];
    if (weights[donor] < mean) light.push(heavy.pop() as number);
  }
}
