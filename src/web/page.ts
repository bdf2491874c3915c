import { type Model, send } from './api.js';
import type { Call } from './call.js';
import { html } from './dom.js';
import { Form } from './form.js';
import { modelFacts } from './parts/blocks.js';
import { obstacle } from './parts/gates.js';
import { terminal } from './parts/terminal.js';
import { formatState, type Values } from './url-state.js';
import type { Field, Scene, View } from './view.js';

export interface PageOptions {
  readonly view: View;
  readonly fields: readonly Field[];
  /** The models that the view can use. */
  readonly models: readonly Model[];
  /** The server's model, if it has no other. */
  readonly sole: string | undefined;
  onEdit(values: Values, settled: boolean): void;
  onRetry(): void;
}

/** One view on screen: its form, examples, result and commands. */
export class Page {
  readonly element: HTMLElement;
  readonly #form: Form;
  readonly #examples = html('div', { class: 'examples' });
  readonly #facts = html('p', { class: 'facts' });
  readonly #result = html('div', { class: 'result', tabindex: -1 });
  readonly #status = html('p', { class: 'unseen', role: 'status' });
  #drawing = new AbortController();

  constructor(readonly options: PageOptions) {
    this.#form = new Form(options.fields, options.onEdit);
    const below = html('div', { class: 'below' }, this.#examples, this.#facts);
    const controls = html('div', { class: 'controls' }, this.#form.element, below);
    this.element = html('div', { class: `page ${options.view.id}` }, controls, this.#result, this.#status);
  }

  /** Shows the state in a URL. Whatever it leaves out takes its default. */
  async show(given: Values): Promise<void> {
    const { view, fields, models } = this.options;
    const model = given.model === undefined ? models[0] : models.find(({ id }) => id === given.model);
    const language = model?.language === 'tr' ? 'tr' : 'en';
    const examples = view.examples[language];
    const values: Record<string, string> = {};
    for (const { name, options, initial } of fields) {
      // The second of two menus of models starts on another model than the first.
      const first = options?.find(([value]) => value !== values.model) ?? options?.[0];
      values[name] = given[name] ?? examples[0].values[name] ?? initial?.[language] ?? first?.[0] ?? '';
    }
    const link: Scene['link'] = (changes, id = view.id) =>
      formatState({ view: id, values: { ...(id === view.id ? values : { model: values.model }), ...changes } });

    this.#form.show(values);
    this.#facts.textContent = model ? modelFacts(model) : '';
    const links = examples.map((example) => html('a', { href: link(example.values) }, example.label));
    const focused = [...this.#examples.querySelectorAll('a')].findIndex((a) => a.matches(':focus'));
    this.#examples.replaceChildren('Try', ...links);
    links[focused]?.focus();
    await this.#draw(values, link);
  }

  close(): void {
    this.#drawing.abort();
  }

  /** The last result stays until the next is whole, and a slow reply never replaces a later one. */
  async #draw(values: Values, link: Scene['link']): Promise<void> {
    const { view, models, sole, onRetry } = this.options;
    this.#drawing.abort();
    this.#drawing = new AbortController();
    const { signal } = this.#drawing;
    const calls: Call[] = [];
    const ask = <Reply>(call: Call): Promise<Reply> => {
      calls.push(call);
      return send(call, signal);
    };
    this.#result.ariaBusy = 'true';
    const model = values.model === sole ? undefined : values.model;
    const content = await view.draw({ values, models, model, ask, link }).catch((error) => obstacle(error, onRetry));
    if (signal.aborted) return;
    const hadFocus = this.#result.contains(document.activeElement);
    this.#result.replaceChildren(content, terminal(calls));
    this.#result.ariaBusy = 'false';
    this.#status.textContent = this.#result.querySelector('h2')?.textContent ?? '';
    if (hadFocus) this.#result.focus({ preventScroll: true });
  }
}
