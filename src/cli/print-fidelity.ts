import { formatBytes, formatCount } from '../errors.js';
import type { Agreement, Fidelity } from '../store/fidelity.js';
import { printable, printTable } from './print.js';

const SETS = {
  corpus: 'corpus',
  unseen: 'unseen texts',
  general: 'general text',
  vocabulary: 'whole vocabulary',
  misspelt: 'misspelt words',
} as const;

// Rounded down, so that only a perfect figure looks perfect.
const figure = (value?: number): string => (value === undefined ? '-' : (Math.floor(1e4 * value) / 1e4).toFixed(4));
const pair = (cosines?: Agreement['wordCosine']): string =>
  cosines ? `${figure(cosines.mean)} (${figure(cosines.worst)})` : '-';

export const rowCounts = (rows: Fidelity['rows']): string =>
  Object.entries(rows)
    .map(([encoding, count]) => `${formatCount(count)} ${encoding}`)
    .join(', ');

/** Prints a shrunk model's report, with a column for each set of words and texts. */
export function printFidelity(fidelity: Fidelity): void {
  const { parent, sizeRatio, lossless, rows } = fidelity;
  const ratio = sizeRatio > 1 ? `${Number(sizeRatio.toPrecision(3))} times smaller` : 'No smaller';
  const size = `${ratio} than ${parent.name} (${formatBytes(parent.bytes)})`;
  console.log(printable(`${size}${lossless ? ', and lossless for its corpus' : ''}. Rows: ${rowCounts(rows)}.`));
  const sets = Object.entries(SETS).flatMap(([key, title]) => {
    const agreement = fidelity[key as keyof typeof SETS];
    return agreement ? [{ title, ...agreement }] : [];
  });
  const line = (name: string, cell: (set: (typeof sets)[number]) => string): string[] => [name, ...sets.map(cell)];
  printTable([
    line('', ({ title }) => title),
    line('words', ({ words }) => formatCount(words)),
    line('coverage', ({ coverage }) => figure(coverage)),
    line('bit-identical', ({ identical }) => figure(identical)),
    line('word cosine (worst)', ({ wordCosine }) => pair(wordCosine)),
    line('neighbour overlap', ({ neighborOverlap }) => figure(neighborOverlap)),
    line('texts', ({ texts }) => (texts > 0 ? formatCount(texts) : '-')),
    line('sentence cosine (worst)', ({ sentenceCosine }) => pair(sentenceCosine)),
    line('  in fastText pooling', ({ fasttextSentenceCosine }) => pair(fasttextSentenceCosine)),
  ]);
}
