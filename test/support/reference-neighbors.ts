import { testApp } from './app.js';
import { expectRanking } from './expected.js';

const asTheReferenceShows = (word) => word.replace(/\\x[89a-f][\da-f]/g, '\ufffd');

/** Asks a model, over HTTP, each neighbour question that its reference tool answered. */
export async function expectReferenceNeighbors({ path, expected }) {
  const { get } = await testApp([path]);
  const analogy = ({ a, b, c, results }) => ({ positive: [a, c], negative: b, results });
  const questions = [
    ...expected.neighbours,
    ...expected.analogies.map(analogy),
    ...expected.cosmul.map((one) => ({ ...analogy(one), method: 'multiply' })),
  ];
  for (const { results, ...query } of questions) {
    const { neighbors } = (await get('/v1/neighbors', { ...query, k: results.length, verbatim: 'true' })).json();
    expectRanking(
      neighbors.map(({ word, similarity }) => [asTheReferenceShows(word), similarity]),
      results,
    );
  }
}
