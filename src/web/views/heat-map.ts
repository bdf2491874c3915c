import { html } from '../dom.js';
import { dot, type Vector } from '../geometry/vectors.js';
import { decimal } from '../parts/bars.js';
import { card, notice } from '../parts/blocks.js';
import { textVectors, wordVectors } from '../queries.js';
import { type Example, linesOf, modelField, type View } from '../view.js';

const MAX_LINES = 30;

const example = (label: string, ...lines: string[]): Example => ({ label, values: { lines: lines.join('\n') } });

export const heatMap: View = {
  id: 'similarity',
  name: 'Similarity',
  question: 'How alike are these?',
  ability: 'embedder',
  examples: {
    en: [
      example('words', 'coffee', 'tea', 'milk', 'violin', 'piano', 'guitar', 'rain', 'snow', 'storm'),
      example(
        'sentences',
        'The chef cooked a tasty dinner.',
        'She baked bread for the meal.',
        'A storm brought heavy rain.',
        'The weather is wet and windy.',
        'The band played a slow song.',
        'He performs music on the piano.',
      ),
    ],
    tr: [
      example('words', 'kahve', 'çay', 'süt', 'keman', 'piyano', 'gitar', 'yağmur', 'kar', 'fırtına'),
      example(
        'sentences',
        'Aşçı lezzetli bir yemek pişirdi.',
        'Sofraya taze ekmek ve çorba geldi.',
        'Fırtına şiddetli yağmur getirdi.',
        'Hava soğuk ve rüzgârlı.',
        'Grup yavaş bir şarkı çaldı.',
        'Konserde piyano dinledik.',
      ),
    ],
  },
  fields: (models) => [{ name: 'lines', label: 'Words or sentences, one a line', rows: 11 }, modelField(models)],

  async draw(scene) {
    const lines = linesOf(scene.values.lines);
    if (lines.length < 2) return notice('Write two lines or more', 'Each is compared with every other.');
    if (lines.length > MAX_LINES)
      return notice('Too many to draw', `There are ${lines.length} lines. Keep it to ${MAX_LINES}.`);
    const hasWords = scene.models.some(({ id, abilities }) => id === scene.values.model && abilities.includes('words'));
    const asWords = hasWords && lines.every((line) => !/\s/.test(line));
    const vectors = asWords
      ? (await wordVectors(scene, lines)).map(({ vector }) => vector)
      : await textVectors(scene, lines);
    const note = `Cosine of ${asWords ? 'word' : 'text'} vectors${vectors.includes(null) ? '. A dash: no vector' : ''}`;
    return card(`${lines.length} by ${lines.length}`, note, html('div', { class: 'scroll' }, table(lines, vectors)));
  },
};

function table(lines: readonly string[], vectors: readonly (Vector | null)[]): HTMLElement {
  const cell = (row: number, column: number): HTMLElement => {
    const [a, b] = [vectors[row], vectors[column]];
    if (!a || !b) return html('td', { title: 'No vector' }, '–');
    const cosine = dot(a, b);
    const shade = { '--shade': Math.abs(cosine), 'data-negative': cosine < 0 };
    return html('td', { class: 'shaded', title: `${lines[row]}\n${lines[column]}`, ...shade }, decimal(cosine));
  };
  const heads = lines.map((line, at) => html('th', { scope: 'col', title: line, 'aria-label': line }, `${at + 1}`));
  const rows = lines.map((line, row) => {
    const name = html('div', {}, html('bdi', {}, line), html('span', {}, `${row + 1}`));
    return html('tr', {}, html('th', { scope: 'row', title: line }, name), ...lines.map((_, at) => cell(row, at)));
  });
  return html('table', { class: 'heat' }, html('tr', {}, html('td'), ...heads), ...rows);
}
