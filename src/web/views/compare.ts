import { refusedAs } from '../api.js';
import { html, svg } from '../dom.js';
import { bars, neighborBars } from '../parts/bars.js';
import { card, commands, modelFacts, notice } from '../parts/blocks.js';
import { lightTogether } from '../parts/word-map.js';
import { findNeighbors, type Neighbor } from '../queries.js';
import { modelField, type View } from '../view.js';
import { neighbors } from './neighbors.js';

const COUNT = 12;

export const compare: View = {
  id: 'compare',
  name: 'Compare',
  question: 'Where do two models differ?',
  ability: 'words',
  examples: neighbors.examples,
  fields: (models) => [{ name: 'word', label: 'Word' }, modelField(models), modelField(models, 'other', 'Against')],

  unavailable(models) {
    if (models.length > 1) return undefined;
    const text = 'Serve another beside this one: a model and its shrunk child, say, or fastText and GloVe.';
    const steps = ['wordwell shrink MODEL -o small.wordwell --max-size 5MB', 'wordwell serve MODEL small.wordwell'];
    return notice('This takes two models', text, commands(...steps));
  },

  async draw(scene) {
    const word = scene.values.word.trim();
    if (!word) return notice('Type a word', 'Its neighbours in both models appear side by side.');
    const names = [scene.values.model, scene.values.other];
    // That only one of them knows a word is a finding, not a failure.
    const lists = await Promise.all(
      names.map((model) =>
        findNeighbors(scene, { word, k: COUNT, model }).catch((error): Neighbor[] => {
          if (refusedAs(error, 'unknown_word')) return [];
          throw error;
        }),
      ),
    );
    const rankIn = (side: number, word: string): number => lists[side].findIndex((other) => other.word === word);
    const [left, right] = lists.map((list, side) => {
      const model = scene.models.find(({ id }) => id === names[side]);
      const rows = neighborBars(scene, list).map((bar) => ({ ...bar, group: rankIn(1 - side, bar.label) < 0 ? 1 : 0 }));
      const head = [html('h3', {}, names[side]), html('p', { class: 'facts' }, model && modelFacts(model))];
      const body = list.length > 0 ? bars(rows) : html('p', { class: 'fault' }, 'It has no vector for this word.');
      return html('div', { class: 'side' }, html('div', {}, ...head), body);
    });
    const ties = lists[0].flatMap(({ word }, from) => {
      const to = rankIn(1, word);
      const d = `M0 ${from + 0.5} C.5 ${from + 0.5} .5 ${to + 0.5} 1 ${to + 0.5}`;
      return to < 0 ? [] : [svg('path', { d, 'data-word': word })];
    });
    const frame = { viewBox: `0 0 1 ${COUNT}`, preserveAspectRatio: 'none', 'aria-hidden': 'true', '--rows': COUNT };
    const versus = html('div', { class: 'versus' }, left, svg('svg', frame, ...ties), right);
    const title = `${ties.length} of ${Math.max(lists[0].length, lists[1].length)} neighbours in common`;
    return lightTogether(card(title, 'A line joins a word’s rank in each. Orange words are in one list only.', versus));
  },
};
