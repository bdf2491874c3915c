// OpenAI's cl100k token ids, which LangChain for Python sends by default. js-tiktoken supplies only the table: its
// decoder cannot tell a size beforehand, and neither it nor its loading can pause.
import { formatCount, WordwellError } from '../errors.js';
import { Pacer } from '../kernels/pacer.js';

/** The last ids mark things such as the end of a document, and are not text. */
const LAST_ID = 100_276;
/** Looking at the clock costs more than an id does. */
const IDS_PER_LOOK = 1024;

let loading: Promise<Buffer[]> | undefined;

/** Each id's bytes. The table is a marker, the first id (0), then every token in base64. */
async function loadTokens(): Promise<Buffer[]> {
  const { default: ranks } = await import('js-tiktoken/ranks/cl100k_base');
  const pacer = new Pacer();
  const tokens: Buffer[] = [];
  for (const token of ranks.bpe_ranks.split(' ').slice(2)) {
    if (tokens.push(Buffer.from(token, 'base64')) % IDS_PER_LOOK === 0 && pacer.due) await pacer.pause();
  }
  return tokens;
}

export interface DecodeOptions {
  /** What the route calls the lists, for messages. */
  readonly field: string;
  /** Is told the texts' size before any is decoded, and throws to refuse it. One id can stand for 128 bytes. */
  admit(bytes: number): void;
  readonly signal?: AbortSignal;
}

/** The texts that lists of token ids stand for. */
export async function decodeTokenIds(lists: readonly number[][], options: DecodeOptions): Promise<string[]> {
  loading ??= loadTokens();
  const tokens = await loading;
  const pacer = new Pacer(options.signal);

  async function forEachToken(use: (token: Buffer, list: number) => void): Promise<void> {
    for (const [list, ids] of lists.entries()) {
      for (let at = 0; at < ids.length; at++) {
        if (at % IDS_PER_LOOK === 0 && pacer.due) await pacer.pause();
        if (ids[at] < 0 || ids[at] > LAST_ID) throw noToken(`${options.field}.${list}`, ids[at]);
        if (ids[at] < tokens.length) use(tokens[ids[at]], list);
      }
    }
  }

  const sizes = lists.map(() => 0);
  await forEachToken((token, list) => {
    sizes[list] += token.length;
  });
  options.admit(sizes.reduce((sum, size) => sum + size, 0));
  const texts = sizes.map((size) => ({ bytes: Buffer.allocUnsafe(size), end: 0 }));
  await forEachToken((token, list) => {
    texts[list].bytes.set(token, texts[list].end);
    texts[list].end += token.length;
  });
  return texts.map(({ bytes }) => bytes.toString());
}

function noToken(field: string, id: number): WordwellError {
  const range = `cl100k ids run from 0 to ${formatCount(LAST_ID)}`;
  return new WordwellError('invalid_request', `${field}: ${id} is no token; ${range}. Send the text itself.`);
}
