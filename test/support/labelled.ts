import { seededRandom } from '../../src/kernels/random.js';
import { TOPICS } from './corpus.js';
import { scratchFile } from './files.js';

export const LABELS = ['fruit', 'music', 'metal'];

/** Rows whose words come from their label's topic. Every other one is marked as Turkish. */
export function topicRows(count = 300, seed = 11) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, at) => ({
    text: Array.from({ length: 5 }, () => TOPICS[at % 3][Math.floor(6 * random())]).join(' '),
    label: LABELS[at % 3],
    lang: at % 2 ? 'tr' : 'en',
  }));
}

export const jsonLines = (rows) => scratchFile('rows.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
