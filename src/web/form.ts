import { html } from './dom.js';
import type { Values } from './url-state.js';
import type { Field } from './view.js';

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const TYPING_PAUSE_MS = 160;
const AS_TYPED = { autocomplete: 'off', autocapitalize: 'none', spellcheck: 'false', dir: 'auto' };

/** A view's inputs. They report as the user types; `settled` is true after Enter or a choice from a menu. */
export class Form {
  readonly element: HTMLFormElement;
  readonly #controls = new Map<Field, Control>();
  #timer: number | undefined;

  constructor(fields: readonly Field[], report: (values: Values, settled: boolean) => void) {
    const labels = fields.map((field) => {
      const control = controlOf(field);
      this.#controls.set(field, control);
      return html('label', { class: control.localName }, html('span', {}, field.label), control);
    });
    // Enter submits a form of several inputs only if it has a button.
    this.element = html('form', { class: 'fields' }, ...labels, html('button', { hidden: true }));
    const reportIn = (delay: number, settled: boolean): void => {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => {
        const entries = [...this.#controls].map(([{ name }, { value }]) => [name, value]);
        if (this.element.isConnected) report(Object.fromEntries(entries), settled);
      }, delay);
    };
    this.element.addEventListener('input', ({ target }) => {
      const chosen = target instanceof HTMLSelectElement;
      reportIn(chosen ? 0 : TYPING_PAUSE_MS, chosen);
    });
    this.element.addEventListener('submit', (event) => {
      event.preventDefault();
      reportIn(0, true);
    });
  }

  show(values: Values): void {
    clearTimeout(this.#timer);
    for (const [{ name, when }, control] of this.#controls) {
      const value = values[name];
      if (control.value !== value) control.value = value;
      // A link may name a model that this server lacks. Answering from another would mislead.
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0)
        control.add(new Option(value, value, false, true));
      control.parentElement?.toggleAttribute('hidden', when?.(values) === false);
    }
  }
}

function controlOf({ name, rows, options }: Field): Control {
  if (options) return html('select', { name }, ...options.map(([value, label]) => new Option(label, value)));
  return rows ? html('textarea', { name, rows, ...AS_TYPED }) : html('input', { name, ...AS_TYPED });
}
