import { listModels, readiness } from './api.js';
import { html } from './dom.js';
import { Page } from './page.js';
import { notice } from './parts/blocks.js';
import { obstacle, waiting } from './parts/gates.js';
import { formatState, parseState, type Values } from './url-state.js';
import type { View } from './view.js';
import { analogy } from './views/analogy.js';
import { classify } from './views/classify.js';
import { compare } from './views/compare.js';
import { heatMap } from './views/heat-map.js';
import { neighbors } from './views/neighbors.js';
import { search } from './views/search.js';
import { subwords } from './views/subwords.js';

const VIEWS: readonly View[] = [neighbors, subwords, analogy, heatMap, compare, search, classify];
const POLL_MS = 1000;

const heading = html('h1');
const stage = html('div', { class: 'stage' });
const tabs = new Map(VIEWS.map((view) => [view, html('a', { href: `#${view.id}` }, view.name)]));
/** What each view showed last, so that a look at another tab loses nothing. */
const visited = new Map<View, Values>();

let page: Page | undefined;
let opening = new AbortController();
/** While true, edits replace the newest history entry: Back undoes a word, not a letter. */
let typing = false;

function current(): { view: View; values: Values } {
  const { view, values } = parseState(location.hash);
  return { view: VIEWS.find(({ id }) => id === view) ?? VIEWS[0], values };
}

function showTabs(): void {
  const { view, values } = current();
  visited.set(view, values);
  for (const [other, tab] of tabs) {
    // The chosen model follows from tab to tab, but a classifier is a choice of its own.
    const follows = values.model !== undefined && view !== classify && other !== classify;
    const kept = { ...visited.get(other), ...(follows && { model: values.model }) };
    tab.href = formatState({ view: other.id, values: kept });
    tab.ariaCurrent = other === view ? 'page' : null;
  }
  heading.textContent = view.question;
  document.title = `${view.name} · wordwell`;
}

function onEdit(values: Values, settled: boolean): void {
  const address = formatState({ view: current().view.id, values });
  if (typing || address === location.hash) history.replaceState(null, '', address);
  else history.pushState(null, '', address);
  typing = !settled;
  showTabs();
  page?.show(values);
}

/** Builds the view anew. It asks for the models each time, since they come and go while a server runs. */
async function open(): Promise<void> {
  opening.abort();
  opening = new AbortController();
  const { signal } = opening;
  page?.close();
  page = undefined;
  stage.ariaBusy = 'true';
  const content = await prepare(current().view, signal).catch((error) => obstacle(error, open));
  if (signal.aborted) return;
  if (content instanceof Page) {
    page = content;
    page.show(current().values);
  }
  stage.replaceChildren(content instanceof Page ? content.element : content);
  stage.ariaBusy = 'false';
}

async function prepare(view: View, signal: AbortSignal): Promise<Page | HTMLElement> {
  const all = await listModels(signal);
  if (all.length === 0) {
    const state = await readiness(signal);
    setTimeout(() => signal.aborted || open(), POLL_MS);
    return waiting(state);
  }
  // A classifier has word vectors too, but a model made for them is the better default.
  const models = all
    .filter(({ abilities }) => abilities.includes(view.ability))
    .sort((a, b) => Number(b.kind === 'words') - Number(a.kind === 'words'));
  const unavailable = view.unavailable?.(models);
  if (unavailable) return unavailable;
  if (models.length === 0) return notice('No loaded model can do this', 'Serve a fastText, word2vec or GloVe model.');
  const sole = all.length === 1 ? all[0].id : undefined;
  return new Page({ view, models, sole, fields: await view.fields(models), onEdit, onRetry: open });
}

function onNavigate(): void {
  const { view, values } = current();
  typing = false;
  showTabs();
  if (page?.options.view === view) page.show(values);
  else open();
}

document.querySelector('nav')?.append(...tabs.values());
document.querySelector('main')?.append(heading, stage);
addEventListener('hashchange', onNavigate);
onNavigate();
