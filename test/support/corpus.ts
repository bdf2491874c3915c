import { seededRandom } from '../../src/kernels/random.js';
import { cosine } from '../../src/model/cosine.js';
import { scratchFile } from './files.js';

/** Words that share lines mostly with their own topic, and no n-grams to speak of with each other. */
export const TOPICS = [
  ['apple', 'cherry', 'mango', 'plum', 'fig', 'quince'],
  ['violin', 'drum', 'flute', 'harp', 'oboe', 'tuba'],
  ['zinc', 'copper', 'gold', 'iron', 'nickel', 'silver'],
];

export function topicText(lines = 900) {
  const random = seededRandom(7);
  const pick = (words) => words[Math.floor(random() * words.length)];
  const line = (topic) => Array.from({ length: 12 }, () => pick(random() < 0.03 ? TOPICS.flat() : topic)).join(' ');
  return Array.from({ length: lines }, (_, at) => line(TOPICS[at % TOPICS.length])).join('\n');
}

export const topicCorpus = () => scratchFile('topics.txt', topicText());

export const wordsOf = ({ vocabulary }) =>
  Array.from({ length: vocabulary.size }, (_, rank) => Buffer.from(vocabulary.word(rank)).toString());

export const floatsOf = (bytes) => new Float32Array(new Uint8Array(bytes).buffer);

export const vectorsOf = (rows) => new Map(wordsOf(rows).map((word, rank) => [word, floatsOf(rows.wordRow(rank))]));

/** The least cosine within a topic, less the greatest between two. */
export function topicMargin(vectors) {
  const pairs = TOPICS.flat().flatMap((a) => TOPICS.flat().map((b) => [a, b]));
  const together = ([a, b]) => TOPICS.some((topic) => topic.includes(a) && topic.includes(b));
  const similarity = ([a, b]) => cosine(vectors.get(a), vectors.get(b));
  const apart = pairs.filter((pair) => !together(pair));
  return Math.min(...pairs.filter(together).map(similarity)) - Math.max(...apart.map(similarity));
}
