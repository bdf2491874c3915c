// Turns WordNet's database into text to train on.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../src/kernels/random.js';
import { isWord, tokenize } from '../src/text/tokenize.js';
import { randomOrder } from '../src/train/epochs.js';

const PARTS = { n: 'noun', v: 'verb', a: 'adj', r: 'adv' };
const ANTONYM = '!';
const INSTANCE_OF = '@i';
const PEOPLE = '18';
const WALK_LENGTH = 8;

interface Synset {
  readonly lemmas: string[];
  readonly gloss: string;
  /** The keys of the synsets it points to. */
  readonly related: string[];
  /** The lemmas whose most frequent sense this is. */
  readonly chiefLemmas: string[];
}

function records(folder: string, name: string): string[] {
  const lines = readFileSync(join(folder, name), 'utf8').split('\n');
  return lines.filter((line) => /^\S/.test(line));
}

/** See wndb(5) for the layout. A synset's key is its part of speech and its offset. */
function readSynsets(folder: string): Map<string, Synset> {
  const synsets = new Map<string, Synset>();
  for (const [letter, part] of Object.entries(PARTS)) {
    for (const line of records(folder, `data.${part}`)) {
      const [head, gloss] = line.split(' | ');
      const [offset, topic, , lemmaCount, ...fields] = head.split(' ');
      const lemmaFields = fields.splice(0, 2 * Number.parseInt(lemmaCount, 16));
      const lemmas = lemmaFields.filter((_, at) => at % 2 === 0).map((lemma) => lemma.replace(/\(.*/, ''));
      const pointers = Array.from({ length: Number(fields[0]) }, (_, at) => fields.slice(4 * at + 1, 4 * at + 4));
      // Left in, the names of kings would crowd out every other neighbour of `king`.
      if (topic === PEOPLE && pointers.some(([kind]) => kind === INSTANCE_OF)) continue;
      const related = pointers.filter(([kind]) => kind !== ANTONYM).map(([, target, part]) => part + target);
      synsets.set(letter + offset, { lemmas, gloss, related, chiefLemmas: [] });
    }
    for (const line of records(folder, `index.${part}`)) {
      const fields = line.trim().split(' ');
      synsets.get(letter + fields.at(-Number(fields[2])))?.chiefLemmas.push(fields[0]);
    }
  }
  return synsets;
}

/**
 * A line for each synset, its lemmas and then its gloss, which teaches what words are about; and random walks along
 * the pointers between synsets, which teach what words are alike.
 */
export function wordnetCorpus(folder: string): string {
  const synsets = readSynsets(folder);
  const random = seededRandom(1);
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  // A word stands mostly for its most frequent sense, or `king` would be a chess piece as much as a ruler.
  const nameOf = ({ lemmas, chiefLemmas }: Synset): string =>
    pick(chiefLemmas.length > 0 && random() < 0.75 ? chiefLemmas : lemmas);
  const nextFrom = ({ related }: Synset): Synset | undefined => pick(related.flatMap((key) => synsets.get(key) ?? []));
  function walk(start: Synset): string {
    const names: string[] = [];
    for (let at: Synset | undefined = start; at && names.length < WALK_LENGTH; at = nextFrom(at)) {
      names.push(nameOf(at));
    }
    return names.join(' ');
  }
  const lines = [...synsets.values()].flatMap((synset) => [`${synset.lemmas.join(' ')} ${synset.gloss}`, walk(synset)]);
  const words = (line: string): string => tokenize(line.replaceAll('_', ' ')).filter(isWord).join(' ');
  return Array.from(randomOrder(lines.length, random), (at) => `${words(lines[at])}\n`).join('');
}
