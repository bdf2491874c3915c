import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { npyHeader } from '../../src/formats/npy.js';
import { openModel, similarity } from '../../src/index.js';
import { cosine } from '../../src/model/cosine.js';
import { StaticEmbedder } from '../../src/model/text-embedder.js';
import { embedFile } from '../../src/model/text-file.js';
import { wordwell } from '../support/cli.js';
import { fixture, scratchFile } from '../support/files.js';
import { importFile, vectorOf } from '../support/texts.js';

const store = await importFile(fixture('models/tiny.bin'));
const model = store.handle.folder;
const embedder = StaticEmbedder.of(store);

describe('wordwell embed', () => {
  it('writes a NumPy matrix with a row for each text', async () => {
    const texts = Array.from({ length: 2500 }, (_, number) => `king ${number}`);
    const input = scratchFile('texts.txt', texts.join('\n'));
    const output = join(dirname(input), 'out.npy');
    const { json } = await wordwell(['embed', model, input, '-o', output, '--json']);
    expect(json()).toEqual({ texts: 2500, dimensions: embedder.dimensions, tokens: 5000, empty: 0 });
    const matrix = Buffer.from((await embedder.embed(texts)).vectors.buffer);
    expect(readFileSync(output).equals(Buffer.concat([npyHeader(2500, embedder.dimensions), matrix]))).toBe(true);
  });

  it('pipes a table to JSON Lines, and says which texts got zeros', async () => {
    const input = 'ID;Review\r\na;kedi, king\r\n;\r\nb;?\r\n';
    const { stdout, stderr } = await wordwell(['embed', model, '-', '--column', 'review'], { input });
    const rows = stdout.trim().split('\n').map(JSON.parse);
    expect(rows).toMatchObject([
      { line: 2, id: 'a' },
      { line: 4, id: 'b', empty: true },
    ]);
    expect(Float32Array.from(rows[0].vector)).toEqual(vectorOf(embedder, 'kedi, king'));
    expect(stderr).toMatch(/zeros: 1, first on line 4/);
  });

  it.for([
    ['a.txt', '\nking\n \ntea\n\n\n', 1],
    ['a.csv', 'Title\ntext,label\n,\nking,a\n\ntea,b\n,\n\n', 3],
    ['a.jsonl', '\n{"text":"king"}\n\n{"text":"tea"}\n\n', 1],
  ])('keeps the places of blank rows in %s, except at the end', async ([name, content, firstEmptyLine]) => {
    const input = scratchFile(name, content);
    const output = `${input}.npy`;
    expect(await embedFile(embedder, input, output)).toMatchObject({ texts: 4, empty: 2, firstEmptyLine });
    const matrix = Buffer.from((await embedder.embed(['', 'king', '', 'tea'])).vectors.buffer);
    expect(readFileSync(output).subarray(-matrix.length)).toEqual(matrix);
  });

  it('unpacks gzip on standard input', async () => {
    const { stdout } = await wordwell(['embed', model, '-'], { input: gzipSync('king\n') });
    expect(Float32Array.from(JSON.parse(stdout).vector)).toEqual(vectorOf(embedder, 'king'));
  });

  it('names a bad row and leaves nothing behind', async () => {
    const input = scratchFile('in.jsonl', `${'{"text":"king"}\n'.repeat(2000)}{"txt":"a"}\n`);
    await expect(embedFile(embedder, input, join(dirname(input), 'out.npy'))).rejects.toThrow(/line 2001/);
    expect(readdirSync(dirname(input))).toEqual(['in.jsonl']);
  });

  it('replaces an output only when asked, and never the input', async () => {
    const [input, output] = [scratchFile('in.jsonl', '{"text":"king"}'), scratchFile('out.jsonl', 'old')];
    await expect(embedFile(embedder, input, output)).rejects.toThrow(/already exists/);
    await expect(embedFile(embedder, input, input, { overwrite: true })).rejects.toThrow(/is the input too/);
    await expect(embedFile(embedder, input, `${output}.csv`)).rejects.toThrow(/\.npy or \.jsonl/);
    await embedFile(embedder, input, output, { overwrite: true });
    expect(JSON.parse(readFileSync(output, 'utf8')).line).toBe(1);
  });
});

it('wordwell similarity compares texts', async () => {
  const { stdout } = await wordwell(['similarity', model, 'the king', 'kedi']);
  expect(Number(stdout)).toBeCloseTo(cosine(vectorOf(embedder, 'the king'), vectorOf(embedder, 'kedi')), 5);
});

it('the library embeds and compares with an opened model', async () => {
  const opened = await openModel(model);
  onTestFinished(() => opened.close());
  expect((await opened.embed(['the king'])).vectors).toEqual(vectorOf(embedder, 'the king'));
  expect(await similarity(opened, ['the king', 'The king!'])).toBeCloseTo(1, 5);
});
