/** One request to the API. The same object is sent and shown as `curl`, so the two cannot differ. */
export interface Call {
  /** By default POST if there is a body, otherwise GET. */
  readonly method?: 'PUT' | 'DELETE';
  /** Relative to the page, which a proxy may serve under a prefix. */
  readonly path: string;
  readonly query?: Readonly<Record<string, string | number | readonly string[] | undefined>>;
  readonly body?: object;
}

export function parametersOf({ query = {} }: Call): [string, string][] {
  return Object.entries(query).flatMap(([name, values]) =>
    [values ?? []].flat().map((value): [string, string] => [name, String(value)]),
  );
}

export function urlOf(call: Call, base: string): string {
  const url = new URL(call.path, base);
  url.search = String(new URLSearchParams(parametersOf(call)));
  return url.href;
}
