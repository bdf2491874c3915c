import { apiKey, type Readiness, refusedAs } from '../api.js';
import { html } from '../dom.js';
import { commands, failure, notice } from './blocks.js';

/** An error, with the way on from it: a form for the key, or a button to try again. */
export function obstacle(error: unknown, retry: () => void): HTMLElement {
  if (refusedAs(error, 'unauthorized')) return keyForm(retry);
  const lasting = (['unknown_word', 'invalid_request', 'limit_exceeded'] as const).some((code) =>
    refusedAs(error, code),
  );
  const button = html('button', { type: 'button' }, 'Try again');
  button.addEventListener('click', retry);
  return failure(error, !lasting && button);
}

function keyForm(retry: () => void): HTMLElement {
  const input = html('input', { type: 'password', 'aria-label': 'API key', autocomplete: 'off', required: true });
  const form = html('form', { class: 'inline' }, input, html('button', {}, 'Unlock'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    apiKey.set(input.value.trim());
    retry();
  });
  requestAnimationFrame(() => input.focus());
  const refused = apiKey.get() !== null && html('p', { class: 'fault', role: 'alert' }, 'That key was not accepted.');
  return notice('This server needs an API key', 'It is kept until you close this tab.', form, refused);
}

/** What a server that has no model yet is doing. */
export function waiting({ status, importing, problems = [] }: Readiness): HTMLElement {
  if (importing) {
    const { model, stage, done, total } = importing;
    const progress = html('progress', { 'aria-label': stage, max: total, value: total > 0 && done });
    return notice(`Importing ${model}`, 'This happens once. Later starts take a moment.', progress, stage);
  }
  if (status !== 'empty') return notice('Loading the models', 'This page opens when they are ready.', html('progress'));
  const reasons = problems.map(({ model, title }) =>
    html('p', { class: 'fault' }, `${model}: ${title}. The server's log has more.`),
  );
  return notice('No model is loaded', 'Name a model file or a folder.', commands('wordwell serve MODEL'), ...reasons);
}
