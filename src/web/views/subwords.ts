import type { z } from 'zod';
import type { SubwordsReply } from '../../http/schemas/words.js';
import { html } from '../dom.js';
import { layOutNgrams } from '../geometry/ngram-layout.js';
import { bars, neighborBars, percent } from '../parts/bars.js';
import { card, notice } from '../parts/blocks.js';
import { findNeighbors } from '../queries.js';
import { modelField, type View, wordExamples } from '../view.js';

type Reply = z.output<typeof SubwordsReply>;

const MAX_LETTERS = 100;
const LISTED = 6;

export const subwords: View = {
  id: 'subwords',
  name: 'Subwords',
  question: 'How is an unknown word composed?',
  ability: 'words',
  examples: {
    en: wordExamples('unhappinesses', 'thunderstormy', 'microbrewery', 'elefant', 'coffee'),
    tr: wordExamples('kitapçılarımızdan', 'gözlükçülük', 'ışıksızlaşmak', 'bilgisyar', 'kahve'),
  },
  fields: (models) => [{ name: 'word', label: 'Word' }, modelField(models)],

  async draw(scene) {
    const word = scene.values.word.trim();
    if (!word) return notice('Type a word', 'Invent one, or misspell one.');
    if ([...word].length > MAX_LETTERS) return notice('Too long to draw', `Keep it to ${MAX_LETTERS} letters.`);
    if (scene.models.some(({ id, subwords }) => id === scene.values.model && !subwords))
      return notice('This model has no n-grams', 'Import it with --learn-subwords to teach it unknown words.');
    const [reply, near] = await Promise.all([
      scene.ask<Reply>({ path: 'v1/subwords', query: { word, model: scene.model } }),
      findNeighbors(scene, { word, k: LISTED }),
    ]);
    const shares = reply.subwords.map(({ ngram, contribution }) => ({ label: ngram, value: contribution }));
    const own = 1 - shares.reduce((sum, { value }) => sum + value, 0);
    const note =
      reply.source === 'subwords'
        ? 'Not in the vocabulary: its vector is the mean of these. A stronger shade gives more.'
        : `In the vocabulary: its own row gives ${percent(own)} of its vector, and these the rest.`;
    const largest = shares.sort((a, b) => b.value - a.value).slice(0, LISTED);
    return html(
      'div',
      { class: 'stack' },
      card(`${shares.length} n-grams of ${reply.matched ?? word}`, note, ngramChart(reply)),
      html(
        'div',
        { class: 'halves' },
        card('Largest shares', 'Of the whole vector', bars(largest, percent, largest[0]?.value)),
        card('Where it lands', 'Its nearest words', bars(neighborBars(scene, near, 'neighbors'))),
      ),
    );
  },
};

function ngramChart({ word, matched = word, subwords }: Reply): HTMLElement {
  const letters = [...`<${matched}>`];
  const ngrams = subwords.map(({ ngram }) => ngram);
  const strongest = Math.max(...subwords.map(({ contribution }) => Math.abs(contribution))) || 1;
  const cells = (text: string): HTMLElement[] => [...text].map((letter) => html('span', {}, letter));
  const chips = layOutNgrams(letters, ngrams).map(({ start, length, row }, at) => {
    const { ngram, bucket, contribution } = subwords[at];
    const title = `${ngram}: ${percent(contribution)}, bucket ${bucket}`;
    const place = { '--start': start + 1, '--length': length, '--row': row + 2 };
    const shade = { '--shade': Math.abs(contribution) / strongest, 'data-negative': contribution < 0 };
    return html('div', { class: 'ngram shaded', role: 'img', title, ...place, ...shade }, ...cells(ngram));
  });
  const head = html('div', { class: 'letters', 'aria-hidden': 'true' }, ...cells(letters.join('')));
  const chart = html('div', { class: 'ngrams', '--letters': letters.length }, head, ...chips);
  return html('div', { class: 'scroll' }, chart);
}
