import type { JobOptions } from '../progress.js';
import { sharedItems } from './coverage.js';
import type { Lexicon } from './lexicon.js';
import { searchAnalogies } from './search-analogies.js';
import { accuracyInterval, type Interval } from './statistics.js';
import type { Analogy } from './test-set.js';

/** gensim looks no further than this for an answer that is not a case variant of the question's words. */
const GENSIM_PLACES = 5;

export interface SectionResult {
  readonly name: string;
  readonly items: number;
  readonly scored: number;
  readonly correct: number;
  /** null if nothing was scored. */
  readonly accuracy: number | null;
}

export interface AnalogyResult {
  readonly model: string;
  readonly accuracy: number;
  /** 95% confidence. */
  readonly interval: Interval;
  readonly correct: number;
  readonly coverage: number;
  readonly sections: SectionResult[];
}

export async function scoreAnalogies(
  lexicons: readonly Lexicon[],
  analogies: readonly Analogy[],
  options: JobOptions,
): Promise<{ scored: number; results: AnalogyResult[] }> {
  const names = lexicons.map(({ model }) => model.name);
  const covered = lexicons.map((lexicon) => analogies.map((analogy) => covers(lexicon, analogy)));
  const { shared, coverage } = sharedItems(names, covered, 1);
  const asked = shared.map((item) => analogies[item]);
  const results: AnalogyResult[] = [];
  for (const [index, lexicon] of lexicons.entries()) {
    const solved = await answeredRightly(lexicon, asked, options);
    const correct = solved.length;
    results.push({
      model: names[index],
      accuracy: correct / asked.length,
      interval: accuracyInterval(correct, asked.length),
      correct,
      coverage: coverage[index],
      sections: bySection(analogies, asked, solved),
    });
  }
  return { scored: asked.length, results };
}

/** Subwords can stand in for a question's words, but a search can only ever return a word of the vocabulary. */
function covers(lexicon: Lexicon, { question, answer }: Analogy): boolean {
  return lexicon.variants(answer).length > 0 && question.every((word) => lexicon.vector(word));
}

async function answeredRightly(lexicon: Lexicon, analogies: Analogy[], options: JobOptions): Promise<Analogy[]> {
  const triples = analogies.map(({ question }) => question.map((word) => lexicon.vector(word) as Float32Array));
  const excluded = analogies.map(({ question }) => question.flatMap((word) => lexicon.variants(word)));
  const k = 1 + excluded.reduce((most, ranks) => Math.max(most, ranks.length), 0);
  const nearest = await searchAnalogies(lexicon.model.store, triples, lexicon.size, k, options);

  return analogies.filter(({ question, answer }, index) => {
    let ranks = nearest[index];
    if (lexicon.rules.gensim) {
      const inputs = question.map((word) => lexicon.variants(word)[0]);
      ranks = ranks.filter((rank) => !inputs.includes(rank)).slice(0, GENSIM_PLACES);
    }
    const guess = ranks.find((rank) => !excluded[index].includes(rank));
    return guess !== undefined && lexicon.variants(answer).includes(guess);
  });
}

function bySection(...groups: [all: readonly Analogy[], asked: Analogy[], solved: Analogy[]]): SectionResult[] {
  const [all, asked, solved] = groups.map((analogies) => {
    const counts = new Map<string, number>();
    for (const { section } of analogies) counts.set(section, (counts.get(section) ?? 0) + 1);
    return counts;
  });
  return Array.from(all, ([name, items]) => {
    const [scored, correct] = [asked.get(name) ?? 0, solved.get(name) ?? 0];
    return { name, items, scored, correct, accuracy: scored > 0 ? correct / scored : null };
  });
}
