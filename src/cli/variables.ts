import { WordwellError } from '../errors.js';

/** A name without underscores and case, whole and with each letter left out: two that share one are a slip apart. */
function formsOf(name: string): string[] {
  const bare = name.toUpperCase().replace(/^WORDWELL|[_-]/g, '');
  return [bare, ...Array.from(bare, (_, at) => bare.slice(0, at) + bare.slice(at + 1))];
}

/** A misspelt key would leave the server open. Names far from ours pass, since Kubernetes and scripts set such. */
export function refuseMisspelt(known: readonly string[], env = process.env): void {
  for (const name of Object.keys(env)) {
    if (!/^wordwell/i.test(name) || known.includes(name)) continue;
    const forms = formsOf(name);
    const meant = known.find((real) => env[real] === undefined && formsOf(real).some((form) => forms.includes(form)));
    if (meant) throw new WordwellError('invalid_request', `${name} is not a setting. Rename it ${meant}, or unset it.`);
  }
}
