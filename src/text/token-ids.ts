import type { Tiktoken } from 'js-tiktoken/lite';
import { formatCount, WordwellError } from '../errors.js';

/** Ids from here on mark things such as the end of a document, and are not text. */
const FIRST_SPECIAL_ID = 100_256;
const LAST_ID = 100_276;

let encoding: Promise<Tiktoken> | undefined;

async function loadEncoding(): Promise<Tiktoken> {
  const [{ Tiktoken }, ranks] = await Promise.all([
    import('js-tiktoken/lite'),
    import('js-tiktoken/ranks/cl100k_base'),
  ]);
  return new Tiktoken(ranks.default);
}

/** The texts that lists of OpenAI's cl100k token ids stand for. LangChain for Python sends these by default. */
export async function decodeTokenIds(lists: readonly number[][], field: string): Promise<string[]> {
  for (const [index, ids] of lists.entries()) {
    const stray = ids.find((id) => id < 0 || id > LAST_ID);
    if (stray === undefined) continue;
    const range = `cl100k ids run from 0 to ${formatCount(LAST_ID)}`;
    throw new WordwellError(
      'invalid_request',
      `${field}.${index}: ${stray} is no token; ${range}. Send the text itself.`,
    );
  }
  encoding ??= loadEncoding();
  const decoder = await encoding;
  return lists.map((ids) => decoder.decode(ids.filter((id) => id < FIRST_SPECIAL_ID)));
}
