import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { WordwellError } from '../../src/errors.js';
import { seededRandom } from '../../src/kernels/random.js';
import { fixture, scratchFolder } from '../support/files.js';
import { binaryVectors, readAll, readContent, refusal, zipOf } from '../support/model-files.js';

const bytesOf = (name) => readFileSync(fixture(`models/${name}`));
const [bin, vec] = [bytesOf('tiny.bin'), bytesOf('tiny.vec')];
const plain = await readContent(vec);
const binary = binaryVectors(plain.words.map((word, rank) => [word, plain.vectors[rank]]));

describe('compressed files', () => {
  const zip = zipOf({ 'README.txt': 'Word vectors, version 2\n', 'a/small.vec': vec, 'a/large.bin': bin });

  test.each([
    ['fastText', bin],
    ['text', vec],
    ['binary', binary],
  ])('%s reads the same from gzip and zip, and leaves nothing behind', async (_, content) => {
    const { words, vectors, facts } = await readContent(content);
    const scratchDir = scratchFolder();
    const zipped = zipOf({ 'docs/': '', 'docs/LICENSE': 'MIT', '__MACOSX/._model': vec, model: content });
    for (const packed of [gzipSync(content), zipped]) {
      expect(await readContent(packed, { scratchDir })).toMatchObject({ words, vectors, facts });
    }
    expect(readdirSync(scratchDir)).toEqual([]);
  });

  test('a zip of several models names them', async () => {
    const message = /2 models: "a\/small.vec", "a\/large.bin".*--member/;
    await expect(readContent(zip)).rejects.toMatchObject(refusal('invalid_request', message));
  });

  test('a member is chosen by path or file name', async () => {
    expect((await readContent(zip, { member: 'a/small.vec' })).facts.format).toBe('word2vec-text');
    expect((await readContent(zip, { member: 'large.bin' })).facts.format).toBe('fasttext');
    await expect(readContent(zip, { member: 'x' })).rejects.toMatchObject(refusal('not_found', 'It holds "README'));
  });

  const wrongChecksum = zipOf({ model: vec });
  wrongChecksum[wrongChecksum.lastIndexOf('PK\x01\x02') + 16] ^= 1;

  test.each([
    ['a cut gzip', gzipSync(bin).subarray(0, 9000), 'truncated_file', 'before its gzip data does'],
    ['a cut zip', zip.subarray(0, 9000), 'truncated_file', 'before its zip data does'],
    ['a damaged gzip', gzipSync(bin).fill(7, 900, 999), 'malformed_file', 'cannot be unpacked'],
    ['a damaged zip', wrongChecksum, 'malformed_file', 'checksum'],
    ['a zip of other things', zipOf({ a: 'one', b: 'two' }), 'unknown_format', 'no model, only "a", "b"'],
    ['gzip twice over', gzipSync(gzipSync(vec)), 'unknown_format', 'one layer'],
  ])('refuses %s', async (_, content, code, message) => {
    await expect(readContent(content)).rejects.toMatchObject(refusal(code, message));
  });

  test('reports progress and can be stopped', async () => {
    const abort = new AbortController();
    const options = { signal: abort.signal, onProgress: ({ stage }) => abort.abort(new Error(stage)) };
    await expect(readContent(gzipSync(vec), options)).rejects.toThrow('Unpacking');
  });
});

test.each([
  ['', 'is empty'],
  ['\n<!DOCTYPE html><title>Sign in</title>', 'HTML page'],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 7\n', 'git lfs pull'],
  [Buffer.from('\x80\x04\x95gensim.models.keyedvectors', 'latin1'), 'pickle.*save_word2vec_format'],
  [Buffer.from('\x93NUMPY\x01\x00', 'latin1'), 'NumPy'],
  [Buffer.from('\ufeffa 1 2\n', 'utf16le'), 'UTF-16'],
  ['2 2\ra 1 2\rb 3 4\r', 'CR alone'],
  ['My vectors\na 1 2\n', 'first line, "My vectors"'],
  ['a,0.1,0.2\n', 'separated by spaces or tabs'],
  ['love\tsex\t6.77\n', 'not a fastText, word2vec or GloVe model'],
  [Buffer.from(Float64Array.from({ length: 99 }, seededRandom(1)).buffer), 'use the .txt'],
])('says what impostor %# is', async (content, message) => {
  await expect(readContent(content)).rejects.toMatchObject(refusal('unknown_format', message));
});

test('refuses a missing file and a folder', async () => {
  await expect(readAll(fixture('absent.bin'))).rejects.toMatchObject(refusal('not_found', 'does not exist'));
  await expect(readAll(scratchFolder())).rejects.toMatchObject(refusal('unknown_format', 'folder'));
});

describe('a damaged file is read or refused, and nothing else', () => {
  const EXTREMES = [0, 1, -1, 255, 4097, 2 ** 31 - 1, -(2 ** 31), 0x0a0a0a0a, 0x20202020];

  function mutate(original, random) {
    const below = (limit) => Math.floor(random() * limit);
    const bytes = Buffer.from(original);
    // Sizes and flags crowd the start of a file and the end of a zip.
    const at = [below(100), bytes.length - 5 - below(100), below(bytes.length - 4)][below(3)];
    const kind = below(5);
    if (kind === 0) return bytes.subarray(0, at);
    if (kind === 1) return Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + 1 + below(20))]);
    if (kind === 2) return Buffer.concat([bytes.subarray(0, at + below(20)), bytes.subarray(at)]);
    if (kind === 3) bytes[at] = below(256);
    else bytes.writeInt32LE(EXTREMES[below(EXTREMES.length)], at);
    return bytes;
  }

  test.each([
    ...['tiny.bin', 'tiny-hs.bin', 'tiny-pruned.ftz', 'tiny-qout.ftz', 'tiny.vec'].map((name) => [name, bytesOf(name)]),
    ['GloVe', vec.subarray(vec.indexOf('\n') + 1)],
    ['word2vec binary', binary],
    ['gzip', gzipSync(binary)],
    ['zip', zipOf({ model: binary })],
  ])('%s', async (_, original) => {
    const random = seededRandom(1);
    const rounds = Number(process.env.WORDWELL_FUZZ_ROUNDS ?? 100);
    const errors = [];
    for (let round = 0; round < rounds; round++)
      await readContent(mutate(original, random)).catch((e) => errors.push(e));
    expect(errors.filter((error) => !(error instanceof WordwellError))).toEqual([]);
    expect(errors.length).toBeGreaterThan(rounds / 4);
  });
});
