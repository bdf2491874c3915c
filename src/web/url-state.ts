export type Values = Readonly<Record<string, string>>;

/** All that a page shows. It lives in the URL's fragment, which browsers never send, so no log sees a pasted text. */
export interface State {
  readonly view: string;
  readonly values: Values;
}

export function formatState({ view, values }: State): string {
  const query = String(new URLSearchParams(values));
  return query ? `#${view}?${query}` : `#${view}`;
}

export function parseState(fragment: string): State {
  const [view, ...query] = fragment.replace(/^#/, '').split('?');
  return { view, values: Object.fromEntries(new URLSearchParams(query.join('?'))) };
}
