import type { z } from 'zod';
import type { ClassifyReply } from '../../http/schemas/classify.js';
import { html } from '../dom.js';
import { bars, percent } from '../parts/bars.js';
import { card, commands, notice } from '../parts/blocks.js';
import { type Example, modelField, type View } from '../view.js';

const COUNT = 8;

const example = (label: string, text: string): Example => ({ label, values: { text } });

export const classify: View = {
  id: 'classify',
  name: 'Classify',
  question: 'Which label fits a text?',
  ability: 'classifier',
  examples: {
    en: [
      example('good news', 'Profit rose sharply, and sales beat every forecast.'),
      example('bad news', 'The company warned of losses and will cut 300 jobs.'),
    ],
    tr: [
      example('praise', 'Ürün çok güzel, ertesi gün elime ulaştı.'),
      example('complaint', 'İki günde bozuldu, kimseye tavsiye etmem.'),
    ],
  },
  fields: (models) => [{ name: 'text', label: 'Text', rows: 6 }, modelField(models, 'model', 'Classifier')],

  unavailable(models) {
    if (models.length > 0) return undefined;
    const text = 'Serve a supervised fastText model, or train a classifier on a table of texts and labels.';
    const steps = ['wordwell classifier train reviews.csv -o reviews.wordwell', 'wordwell serve reviews.wordwell'];
    return notice('No classifier is loaded', text, commands(...steps));
  },

  async draw({ values, model, ask }) {
    const text = values.text.trim();
    if (!text) return notice('Write a text', 'Its labels appear as you type.');
    const call = { path: 'v1/classify', body: { texts: [text], k: COUNT, model } };
    const [{ labels, uncertain }] = (await ask<z.output<typeof ClassifyReply>>(call)).results;
    if (labels.length === 0) return notice('No label', 'The classifier knows nothing in this text to judge by.');
    const rows = labels.map(({ label, probability }) => ({ label, value: probability }));
    const note = uncertain ? 'Not confident enough, so the neutral label comes first' : 'Probability';
    return card('Label', note, html('p', { class: 'answer' }, html('bdi', {}, labels[0].label)), bars(rows, percent));
  },
};
