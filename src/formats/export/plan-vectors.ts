import { isUtf8 } from 'node:buffer';
import { formatCount } from '../../errors.js';
import { MAX_PRINTED_BYTES, writeFloats } from '../../kernels/float-printer.js';
import { wordText } from '../../text/word-text.js';
import { bytesOf } from '../codecs/float32.js';
import type { ModelRows } from '../model-rows.js';
import { LF, SPACE } from '../plain/header.js';
import { outputWords } from './output-words.js';
import { RowDecoder } from './row-decoder.js';
import { type FilePlan, literal, put, type Section } from './sections.js';

/** Plans a file of words and their vectors, with nothing else. The numbers keep every bit, in text too. */
export function planVectors(rows: ModelRows, format: 'vec' | 'word2vec' | 'glove'): FilePlan {
  const decoder = new RowDecoder(rows);
  const { ranks, longest, word, losses } = outputWords(rows.vocabulary, respell);
  const header = literal(Buffer.from(`${ranks.length} ${rows.dimensions}\n`));
  const body: Section = {
    count: ranks.length,
    maxBytes: longest + 2 + rows.dimensions * MAX_PRINTED_BYTES,
    write(index: number, into: Buffer, start: number): number {
      const vector = decoder.vector(ranks[index]);
      const at = into.writeUInt8(SPACE, put(word(ranks[index]), into, start));
      const end = format === 'word2vec' ? put(bytesOf(vector), into, at) : writeFloats(vector, ' ', into, at);
      return into.writeUInt8(LF, end);
    },
  };
  const sections = format === 'glove' ? [body] : [header, body];
  return { words: ranks.length, sections, losses: [...lostParts(rows), ...losses] };
}

/** gensim fails on a word with a space in it and on one that is not UTF-8. word2vec joins phrases with `_`. */
function respell(word: Uint8Array): Buffer | undefined {
  if (isUtf8(word) && !word.includes(SPACE) && !word.includes(LF)) return undefined;
  return Buffer.from(wordText(word).replace(/[ \n]/g, '_'));
}

function lostParts({ subwords, supervised }: ModelRows): string[] {
  const remedy = 'The fasttext format keeps them.';
  const losses: string[] = [];
  if (subwords?.maxn) losses.push(`The n-grams are left out, so unknown words will have no vector. ${remedy}`);
  if (supervised) {
    losses.push(`The ${formatCount(supervised.labels.length)} labels are left out, so it cannot classify. ${remedy}`);
  }
  return losses;
}
