import { formatBytes, formatCount } from '../../errors.js';
import { ApiError, type Model } from '../api.js';
import { type Child, html } from '../dom.js';

export function card(title: string, note: Child, ...content: Child[]): HTMLElement {
  const head = html('div', { class: 'card-head' }, html('h2', {}, title), note && html('p', {}, note));
  return html('section', { class: 'card' }, head, ...content);
}

/** Stands where a result would, and says why there is none. */
export function notice(title: string, text: string, ...more: Child[]): HTMLElement {
  return html('section', { class: 'card notice' }, html('h2', {}, title), html('p', {}, text), ...more);
}

export function failure(error: unknown, ...more: Child[]): HTMLElement {
  const title = error instanceof ApiError ? error.title : 'Something went wrong';
  const block = notice(title, (error as Error).message, ...more);
  block.classList.add('failure');
  block.role = 'alert';
  return block;
}

export const commands = (...lines: string[]): HTMLElement => html('pre', {}, lines.join('\n'));

export function modelFacts({ format, words, dimensions, labels, bytes }: Model): string {
  const count = (number: number | undefined, noun: string): string => (number ? `${formatCount(number)} ${noun}` : '');
  const counts = [count(labels?.length, 'labels'), count(words, 'words'), count(dimensions, 'dimensions')];
  return [format, ...counts, formatBytes(bytes)].filter(Boolean).join(' · ');
}
