import type { z } from 'zod';
import { formatCount } from '../../errors.js';
import type { CollectionsReply, SearchReply } from '../../http/schemas/collections.js';
import { send } from '../api.js';
import { html } from '../dom.js';
import { dot } from '../geometry/vectors.js';
import { type Bar, bars } from '../parts/bars.js';
import { card, notice } from '../parts/blocks.js';
import { textVectors } from '../queries.js';
import type { Values } from '../url-state.js';
import { linesOf, modelField, type Scene, type View } from '../view.js';
import { SAMPLE_DOCUMENTS, SEARCH_EXAMPLES } from './search-examples.js';

const COUNT = 10;

const pasted = ({ collection }: Values): boolean => collection === '';

/**
 * Pasted documents are embedded and ranked here, with no collection: nothing is left on the server, and it works
 * where collections are refused. The user's own collections are offered too, and only ever read.
 */
export const search: View = {
  id: 'search',
  name: 'Search',
  question: 'Which document means this?',
  ability: 'embedder',
  examples: SEARCH_EXAMPLES,

  async fields(models) {
    const { collections } = await send<z.output<typeof CollectionsReply>>({ path: 'v1/collections' }).catch(() => ({
      collections: [],
    }));
    const stored = collections.map(({ name, documents }) => [name, `${name} (${formatCount(documents)})`] as const);
    return [
      { name: 'query', label: 'Query' },
      {
        name: 'collection',
        label: 'Search in',
        options: [['', 'Pasted documents'], ...stored],
        when: (values) => stored.length > 0 || !pasted(values),
      },
      { name: 'documents', label: 'Documents, one a line', rows: 11, initial: SAMPLE_DOCUMENTS, when: pasted },
      { ...modelField(models), when: pasted },
      {
        name: 'mode',
        label: 'Match by',
        options: [
          ['hybrid', 'Meaning and keywords'],
          ['vector', 'Meaning'],
          ['keyword', 'Keywords'],
        ],
        when: (values) => !pasted(values),
      },
    ];
  },

  async draw(scene) {
    const query = scene.values.query.trim();
    if (!query) return notice('Type a query', 'It need not share a word with the document that it finds.');
    return pasted(scene.values) ? searchPasted(scene, query) : searchCollection(scene, query);
  },
};

async function searchPasted(scene: Scene, query: string): Promise<HTMLElement> {
  const documents = linesOf(scene.values.documents);
  if (documents.length === 0) return notice('Paste some documents', 'One a line. The server keeps none of them.');
  const [target, ...vectors] = await textVectors(scene, [query, ...documents]);
  if (!target) return notice('Nothing to search by', 'The model has no vector for any word of the query.');
  const hits = vectors.flatMap((vector, at) => (vector ? [{ label: documents[at], value: dot(target, vector) }] : []));
  const skipped = documents.length - hits.length;
  const note = `By cosine with the query. ${skipped > 0 ? `${skipped} with no vector left out.` : 'Nothing is stored.'}`;
  const best = hits.sort((a, b) => b.value - a.value).slice(0, COUNT);
  return ranking(`Best of ${formatCount(documents.length)}`, note, best);
}

async function searchCollection({ ask, values }: Scene, query: string): Promise<HTMLElement> {
  const { collection, mode } = values;
  const path = `v1/collections/${encodeURIComponent(collection)}/search`;
  const { results } = await ask<z.output<typeof SearchReply>>({ path, body: { query, k: COUNT, mode } });
  if (results.length === 0) return notice('No match', 'Try other words, or match by meaning.');
  const hits = results.map(({ text, score }) => ({ label: text, value: score }));
  return ranking(`Best in ${collection}`, 'A higher score is better.', hits);
}

const ranking = (title: string, note: string, hits: readonly Bar[]): HTMLElement =>
  card(title, note, html('div', { class: 'hits' }, bars(hits)));
