import { html } from '../dom.js';
import { group, linkToNearest } from '../geometry/groups.js';
import { project } from '../geometry/projection.js';
import { distances } from '../geometry/vectors.js';
import { bars, neighborBars } from '../parts/bars.js';
import { card, notice } from '../parts/blocks.js';
import { lightTogether, wordMap } from '../parts/word-map.js';
import { findNeighbors, type WordVector, wordVectors } from '../queries.js';
import { modelField, type Scene, type View, wordExamples } from '../view.js';

const COUNT = 18;
const GROUPS = 4;

export const neighbors: View = {
  id: 'neighbors',
  name: 'Neighbours',
  question: 'What is near a word?',
  ability: 'words',
  examples: {
    en: wordExamples('coffee', 'violin', 'planet', 'bank', 'king', 'thunderstormy'),
    tr: wordExamples('kahve', 'keman', 'gezegen', 'ışık', 'İstanbul', 'kitapçılarımızdan'),
  },
  fields: (models) => [{ name: 'word', label: 'Word' }, modelField(models)],

  async draw(scene) {
    const word = scene.values.word.trim();
    if (!word) return notice('Type a word', 'Its nearest words appear as you type.');
    const found = await findNeighbors(scene, { word, k: COUNT });
    if (found.length === 0) return notice('No neighbours', 'The model has no other word.');
    const words = [word, ...found.map((neighbor) => neighbor.word)];
    const results = await wordVectors(scene, words);
    // A word whose bytes are not UTF-8 cannot be asked for again. It is drawn on the word that it is near.
    const apart = distances(results.map(({ vector }) => vector ?? results[0].vector ?? []));
    const amongNeighbors = apart.slice(1).map((row) => row.slice(1));
    const groups = group(amongNeighbors, GROUPS);
    const places = project(apart).map((point, at) => ({
      word: words[at],
      point,
      href: scene.link({ word: words[at] }),
      group: groups[at - 1],
      major: at === 0,
    }));
    const list = bars(neighborBars(scene, found).map((bar, at) => ({ ...bar, group: groups[at] })));
    const map = wordMap(places, linkToNearest(apart), 'lines');
    return lightTogether(
      html(
        'div',
        { class: 'split' },
        card(`Nearest to ${word}`, origin(scene, word, results[0]), list),
        card('Map', 'Like words lie close and share a colour. Click one to move on.', map),
      ),
    );
  },
};

function origin({ link }: Scene, word: string, { source, matched }: WordVector): HTMLElement | string {
  if (source === 'subwords') return html('a', { href: link({ word }, 'subwords') }, 'Unknown, so built from n-grams');
  return matched === undefined ? 'Cosine similarity' : `Matched as ${matched}`;
}
