import { WordwellError } from '../../errors.js';

export const EXPORT_FORMATS = ['fasttext', 'vec', 'word2vec', 'glove'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

const FORMAT_OF_ENDING = new Map<string, ExportFormat>([
  ['bin', 'fasttext'],
  ['ftz', 'fasttext'],
  ['vec', 'vec'],
  ['w2v', 'word2vec'],
  ['txt', 'glove'],
]);

export function formatOfName(path: string): ExportFormat {
  const format = FORMAT_OF_ENDING.get(/\.(\w+)(\.gz)?$/.exec(path.toLowerCase())?.[1] ?? '');
  if (format) return format;
  const remedy = `End it in .bin, .vec, .w2v or .txt, or pass --format ${EXPORT_FORMATS.join('|')}.`;
  throw new WordwellError('invalid_request', `The name ${path} does not say which format to write. ${remedy}`);
}
