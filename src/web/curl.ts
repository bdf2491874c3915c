import { type Call, parametersOf, urlOf } from './call.js';

/** A terminal acts on these or hides them, even inside quotes. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** Makes one word of a POSIX shell. */
const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

const jsonEscape = (text: string): string =>
  text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The command that makes a call. It names the key's variable, never the key, so it is safe to share. */
export function curlCommand(call: Call, base: string, needsKey: boolean): string {
  const { method, path, body } = call;
  const parameters = parametersOf(call);
  const values = parameters.map(([, value]) => value).join('');
  // `word=ışık` reads better than `word=%C4%B1%C5%9F%C4%B1k`.
  const spelledOut = /[^ -~]/.test(values) && values.search(INVISIBLE) < 0;
  const verb = method ? `-X ${method} ` : '';
  const lines = spelledOut
    ? [
        `curl ${verb}-G ${shellQuote(urlOf({ path }, base))}`,
        ...parameters.map(([name, value]) => `--data-urlencode ${shellQuote(`${name}=${value}`)}`),
      ]
    : [`curl ${verb}${shellQuote(urlOf(call, base))}`];
  if (needsKey) lines.push('-H "Authorization: Bearer $WORDWELL_API_KEY"');
  if (body) lines.push(`-d ${shellQuote(JSON.stringify(body).replace(INVISIBLE, jsonEscape))}`);
  return lines.join(' \\\n  ');
}
