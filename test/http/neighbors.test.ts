import { afterAll, describe, expect, it } from 'vitest';
import { appOf } from '../support/app.js';
import { expectedFor, expectRanking, modelsWithAnswers } from '../support/expected.js';
import { fixture } from '../support/files.js';
import { expectReferenceNeighbors } from '../support/reference-neighbors.js';

const { app, get, post } = await appOf([fixture('models/tiny.bin')], { maxWords: 20 });
afterAll(() => app.close());

const expected = expectedFor(fixture('models/tiny.bin'));
const pairs = (neighbors) => neighbors.map(({ word, similarity }) => [word, similarity]);
const wordsFor = async (query) => (await get('/v1/neighbors', query)).json().neighbors.map(({ word }) => word);

it.each(modelsWithAnswers().filter((model) => model.expected.neighbours.length > 0))(
  "gives the reference tool's neighbours and analogies for $name",
  expectReferenceNeighbors,
);

describe('/v1/neighbors', () => {
  const [king] = expected.neighbours;
  const nearKing = king.results.map(([word]) => word);

  it('answers a batch in order', async () => {
    const { results } = (
      await post('/v1/neighbors', { queries: expected.neighbours.map(({ word }) => ({ word })), verbatim: true })
    ).json();
    for (const [at, one] of expected.neighbours.entries()) expectRanking(pairs(results[at].neighbors), one.results);
  });

  it('takes a vector, whose own word then comes first', async () => {
    const { vector } = expected.words.find(({ word }) => word === 'king');
    const { model, neighbors } = (await post('/v1/neighbors', { vector, k: 11 })).json();
    expect(model).toBe('tiny');
    expectRanking(pairs(neighbors), [['king', 1], ...king.results]);
  });

  it('filters', async () => {
    expect(await wordsFor({ word: 'king', minSimilarity: '0.98' })).toEqual(nearKing.slice(0, 2));
    expect(await wordsFor({ word: 'king', among: [nearKing[3], 'king', nearKing[1]] })).toEqual([
      nearKing[1],
      nearKing[3],
    ]);
    expect(await wordsFor({ word: 'king', among: 'kingdoms' })).toEqual(['kingdoms']);
    expect(await wordsFor({ word: 'king', mostFrequent: '3' })).toHaveLength(3);
    expect(await wordsFor({ word: 'king', search: 'approximate', recall: '0.9', k: '2' })).toEqual(
      nearKing.slice(0, 2),
    );
  });

  it('leaves out the form that was matched', async () => {
    expect(await wordsFor({ word: 'King', ignoreCase: 'true' })).toEqual(nearKing);
  });

  it.each([
    [{}, 'invalid_request', 'word'],
    [{ word: 'king', k: 1001 }, 'limit_exceeded', 'k'],
    [{ word: 'king', k: 1.5 }, 'invalid_request', 'k'],
    [{ word: 'k'.repeat(9000) }, 'limit_exceeded', 'word'],
    [{ vector: [1, 2] }, 'invalid_request', 'vector'],
    [{ word: 'king', among: Array(21).fill('a') }, 'limit_exceeded', 'among'],
    [{ word: 'king', queries: [] }, 'invalid_request', 'word'],
    [{ queries: Array(21).fill({ word: 'king' }) }, 'limit_exceeded', 'queries'],
    [{ queries: [{ word: 'king' }, { vector: [1] }] }, 'invalid_request', 'queries.1.vector'],
  ])('names the field at fault in request %#', async (body, code, field) => {
    const problem = (await post('/v1/neighbors', body)).json();
    expect([problem.code, problem.detail.split(':')[0]]).toEqual([code, field]);
  });

  it.each(['', 'ten', '0'])('refuses k=%s', async (k) => {
    expect((await get('/v1/neighbors', { word: 'king', k })).json()).toMatchObject({
      status: 400,
      detail: expect.stringMatching(/^k: /),
    });
  });
});
