import { isUtf8 } from 'node:buffer';
import { quote, WordwellError } from '../errors.js';
import { LOSSES, MAGIC, MODELS } from './fasttext/layout.js';
import { type Header, parseHeader, textStart } from './plain/header.js';
import { countValues, fieldsOf } from './plain/text-line.js';

/** Enough for the first row of the widest model. */
export const HEAD_BYTES = 2 ** 18;

export type Format =
  | { readonly kind: 'fasttext'; readonly headerless: boolean }
  | { readonly kind: 'binary'; readonly header: Header }
  | { readonly kind: 'text'; readonly header?: Header; readonly dimensions: number };

const GENSIM_EXPORT =
  'Export it from Python with gensim.models.KeyedVectors.load(PATH).save_word2vec_format("model.bin", binary=True); ' +
  'for a whole model, use model.wv.save_word2vec_format, or gensim.models.fasttext.save_facebook_model to keep n-grams.';
const UNPACK = 'Unpack it first; only one layer of gzip or zip is read directly.';

/** What people mistake for a model, by how it starts when read as Latin-1. */
const IMPOSTORS: readonly (readonly [RegExp, string])[] = [
  [/^\s*$/, 'is empty. Download or copy it again.'],
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer, not the model itself. Run `git lfs pull`.'],
  [
    /^\s*<(!doctype|html|head|body|\?xml|!--)/i,
    'is an HTML page, not a model. The download probably ended at a sign-in or error page; use the direct link.',
  ],
  // biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are the formats' signatures.
  [/^(\x80[\x02-\x05]|\(?c(copy_reg|gensim))/, `is a Python pickle, as gensim's save() writes. ${GENSIM_EXPORT}`],
  [/^\x93NUMPY/, `is a NumPy array, which holds no words. If gensim saved it beside a model: ${GENSIM_EXPORT}`],
  [/^(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|\x1f\x8b|PK\x03\x04)/, `is an archive. ${UNPACK}`],
  [/^.{257}ustar(\x00| {2})/s, `is a tar archive. ${UNPACK}`],
  // biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are the formats' signatures.
  [/^(\xff\xfe|\xfe\xff)/, 'is UTF-16 text. Save it as UTF-8.'],
  [/^[^\n\r]*\d ?\r[^\n\r]+\d ?\r[^\n]/, 'ends its lines with CR alone. Save it with LF or CRLF.'],
];

/** Tells a model's format from its first bytes, or says what the file is instead. */
export function detectFormat(head: Buffer, name: string): Format {
  if (head.length >= 4 && head.readInt32LE(0) === MAGIC) return { kind: 'fasttext', headerless: false };
  if (isHeaderlessFastText(head)) return { kind: 'fasttext', headerless: true };
  const header = parseHeader(head);
  if (header) {
    const { dimensions } = header;
    const rows = head.subarray(header.end);
    const isText = countValues(firstLine(rows)) >= Math.max(dimensions, 2) || !looksBinary(rows);
    return isText ? { kind: 'text', header, dimensions } : { kind: 'binary', header };
  }

  const content = head.subarray(textStart(head));
  const text = content.toString('latin1');
  const impostor = IMPOSTORS.find(([pattern]) => pattern.test(text));
  if (impostor) throw new WordwellError('unknown_format', `${name} ${impostor[1]}`);
  const line = firstLine(content);
  const dimensions = countValues(line);
  // Many tables and sentences end in one number.
  if (dimensions > 1 || (dimensions === 1 && fieldsOf(line).length === 2)) return { kind: 'text', dimensions };
  const cause = looksBinary(content)
    ? "Its first bytes are not those of any of them. (Of GloVe's two output files, use the .txt.)"
    : `Its first line, ${quote(line)}, is neither "COUNT DIMENSIONS" nor a word and its numbers, ` +
      'written with decimal points and separated by spaces or tabs.';
  throw new WordwellError('unknown_format', `${name} is not a fastText, word2vec or GloVe model. ${cause}`);
}

/** With no signature to go by, the loss and model must be known ones and the dictionary's sizes must add up. */
function isHeaderlessFastText(head: Buffer): boolean {
  if (head.length < 68) return false;
  const [loss, model, size, words, labels] = [24, 28, 56, 60, 64].map((at) => head.readInt32LE(at));
  return LOSSES[loss - 1] !== undefined && MODELS[model - 1] !== undefined && size === words + labels;
}

function firstLine(bytes: Buffer): string {
  const lines = bytes.toString().split('\n');
  return lines.find((line) => fieldsOf(line).length > 0) ?? '';
}

/** Floats soon hold control characters, or break UTF-8 more often than any text's odd words do. */
function looksBinary(bytes: Buffer): boolean {
  const sample = bytes.subarray(0, 4096);
  const share = (isOdd: (byte: number) => boolean): number => sample.filter(isOdd).length / sample.length;
  const controls = share((byte) => byte < 0x09 || (byte > 0x0d && byte < 0x20));
  return controls > 0.02 || (!isUtf8(sample) && share((byte) => byte >= 0x30 && byte <= 0x39) < 0.3);
}
