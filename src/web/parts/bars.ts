import { html } from '../dom.js';
import type { Neighbor } from '../queries.js';
import type { Scene } from '../view.js';

export interface Bar {
  readonly label: string;
  readonly value: number;
  readonly href?: string;
  /** Picks the colour. */
  readonly group?: number;
}

export const decimal = (value: number): string => value.toFixed(2).replace('-0.00', '0.00');
export const percent = (value: number): string => `${(100 * value).toFixed(1)}%`;

/** A ranked list. A full bar is `scale`, or the largest value if that is more. */
export function bars(rows: readonly Bar[], format: (value: number) => string = decimal, scale = 1): HTMLElement {
  const full = Math.max(scale, ...rows.map(({ value }) => value));
  const items = rows.map(({ label, value, href, group }) => {
    const row = html(
      href ? 'a' : 'div',
      { href, class: 'bar', 'data-word': label, 'data-group': group },
      html('bdi', { class: 'label' }, label),
      html('span', { class: 'track', '--share': Math.max(value, 0) / full }),
      html('span', { class: 'value' }, format(value)),
    );
    return html('li', {}, row);
  });
  return html('ol', { class: 'bars' }, ...items);
}

/** Bars that lead to each word, in this view or another. */
export function neighborBars({ link }: Scene, neighbors: readonly Neighbor[], view?: string): Bar[] {
  return neighbors.map(({ word, similarity }) => ({ label: word, value: similarity, href: link({ word }, view) }));
}
