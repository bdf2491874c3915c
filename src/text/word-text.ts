import { isUtf8 } from 'node:buffer';

/**
 * A vocabulary word as text. Bytes that are not UTF-8 are shown as `\xNN`, as gensim shows them:
 * the usual replacement character would make distinct words look the same.
 */
export function wordText(word: Uint8Array): string {
  const bytes = Buffer.from(word.buffer, word.byteOffset, word.length);
  const text = bytes.toString();
  if (!text.includes('\uFFFD') || isUtf8(bytes)) return text;
  let shown = '';
  for (let at = 0; at < bytes.length; ) {
    const length = [1, 2, 3, 4].find((count) => isUtf8(bytes.subarray(at, at + count)));
    shown += length ? bytes.toString('utf8', at, at + length) : `\\x${bytes[at].toString(16)}`;
    at += length ?? 1;
  }
  return shown;
}
