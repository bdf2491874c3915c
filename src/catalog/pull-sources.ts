import { posix } from 'node:path';
import { quote, WordwellError } from '../errors.js';
import { modelName } from '../formats/model-name.js';

const FASTTEXT = 'https://dl.fbaipublicfiles.com/fasttext';
const GLOVE = 'https://huggingface.co/stanfordnlp/glove/resolve/main';
const GLOVE_2024 = 'https://nlp.stanford.edu/data/wordvecs';

/** Where a model is downloaded from. */
export interface Source {
  readonly name: string;
  readonly url: URL;
  /** The file to take from a zip that holds several models. */
  readonly member?: string;
  /** The download, its unpacked copy and the store together take about this many times the download's size. */
  readonly diskFactor: number;
}

/** A name's pattern, then its address, disk factor and member, in which `$&` is the name and `$1` its first group. */
const PUBLISHED: readonly (readonly [RegExp, string, number, string?])[] = [
  [/^cc\.[a-z]{2,3}\.300$/, `${FASTTEXT}/vectors-crawl/$&.bin.gz`, 3.5],
  [/^wiki\.[a-z_]{2,12}$/, `${FASTTEXT}/vectors-wiki/$&.zip`, 2.5, '$&.bin'],
  [/^crawl-300d-2M-subword$/, `${FASTTEXT}/vectors-english/$&.zip`, 3, '$&.bin'],
  [/^(crawl-300d-2M|wiki-news-300d-1M(-subword)?)$/, `${FASTTEXT}/vectors-english/$&.vec.zip`, 5],
  [/^lid\.176$/, `${FASTTEXT}/supervised-models/$&.bin`, 2],
  [/^(glove\.6B)\.(50|100|200|300)d$/, `${GLOVE}/$1.zip`, 2, '$&.txt'],
  [/^(glove\.twitter\.27B)\.(25|50|100|200)d$/, `${GLOVE}/$1.zip`, 2, '$&.txt'],
  [/^glove\.(42|840)B\.300d$/, `${GLOVE}/$&.zip`, 5],
  [/^glove\.2024\.(dolma\.300|wikigiga\.(50|100|200|300))d$/, `${GLOVE_2024}/$&.zip`, 4],
];

/** Nothing is known of another address, so this is the least that a store adds. The import checks again. */
const UNKNOWN_DISK_FACTOR = 1.3;

/** Resolves a published name or an address. A `mirror` is a folder that holds the publishers' files under their names. */
export function findSource(nameOrUrl: string, mirror?: string): Source {
  if (!nameOrUrl.includes('://')) return publishedSource(nameOrUrl, mirror);
  const url = webAddress(nameOrUrl);
  return { name: modelName(url.pathname) || url.hostname, url, diskFactor: UNKNOWN_DISK_FACTOR };
}

function publishedSource(name: string, mirror?: string): Source {
  const published = PUBLISHED.find(([pattern]) => pattern.test(name));
  if (!published) {
    const remedy =
      'Give a URL, or a name such as cc.tr.300, wiki.en or glove.6B.100d; `wordwell pull --help` lists them.';
    throw new WordwellError('unknown_model', `${quote(name)} is not a published model. ${remedy}`);
  }
  const [pattern, address, diskFactor, member] = published;
  const original = name.replace(pattern, address);
  const url = webAddress(mirror ? `${mirror.replace(/\/$/, '')}/${posix.basename(original)}` : original);
  return { name, url, diskFactor, member: member && name.replace(pattern, member) };
}

function webAddress(text: string): URL {
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text);
  const remedy = 'For a file on this machine, use `wordwell import`.';
  throw new WordwellError('invalid_request', `The address is not an http or https URL. ${remedy}`);
}
