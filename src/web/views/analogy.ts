import { html } from '../dom.js';
import type { Link } from '../geometry/groups.js';
import { project } from '../geometry/projection.js';
import { distances } from '../geometry/vectors.js';
import { bars, neighborBars } from '../parts/bars.js';
import { card, notice } from '../parts/blocks.js';
import { lightTogether, wordMap } from '../parts/word-map.js';
import { findNeighbors, wordVectors } from '../queries.js';
import { type Example, modelField, type View } from '../view.js';

const COUNT = 8;
const ARROWS: readonly Link[] = [
  [0, 1],
  [2, 3],
];

const example = (a: string, b: string, c: string): Example => ({ label: `${a} : ${b} :: ${c}`, values: { a, b, c } });

export const analogy: View = {
  id: 'analogy',
  name: 'Analogy',
  question: 'Which word completes the pattern?',
  ability: 'words',
  examples: {
    en: [example('father', 'son', 'mother'), example('france', 'french', 'spain'), example('walk', 'walking', 'swim')],
    tr: [example('erkek', 'kral', 'kadın'), example('kitap', 'kitaplar', 'ev'), example('gel', 'geldi', 'git')],
  },
  fields: (models) => [
    { name: 'a', label: 'As' },
    { name: 'b', label: 'is to' },
    { name: 'c', label: 'so' },
    {
      name: 'method',
      label: 'Scoring',
      options: [
        ['add', '3CosAdd'],
        ['multiply', '3CosMul'],
      ],
    },
    modelField(models),
  ],

  async draw(scene) {
    const [a, b, c] = ['a', 'b', 'c'].map((name) => scene.values[name].trim());
    if (!a || !b || !c) return notice('Fill in three words', 'The model looks for the fourth.');
    const method = scene.values.method === 'add' ? undefined : scene.values.method;
    const found = await findNeighbors(scene, { positive: [b, c], negative: a, k: COUNT, method });
    if (found.length === 0) return notice('No answer', 'The model has no other word.');
    const words = [a, b, c, found[0].word];
    const results = await wordVectors(scene, words);
    const places = project(distances(results.map(({ vector }) => vector ?? results[2].vector ?? []))).map(
      (point, at) => ({
        word: words[at],
        point,
        href: scene.link({ word: words[at] }, 'neighbors'),
        group: at < 2 ? 1 : 0,
        major: true,
      }),
    );
    const answer = html('p', { class: 'answer' }, html('bdi', {}, found[0].word));
    const list = bars(neighborBars(scene, found, 'neighbors'));
    return lightTogether(
      html(
        'div',
        { class: 'split' },
        card(`${c} is to`, `${b} − ${a} + ${c}`, answer, list),
        card('Map', 'In a good analogy, the arrows run side by side.', wordMap(places, ARROWS, 'arrows')),
      ),
    );
  },
};
