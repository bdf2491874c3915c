import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCorpus, readRecords } from '../../../src/formats/datasets/records.js';
import { scratchFile, scratchFolder } from '../../support/files.js';

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

const FIELDS = { required: ['text', 'label'], optional: ['id'] };
const read = (name, content, fields = FIELDS) => all(readRecords(scratchFile(name, content), fields));
const CLEAN = 'text,label\n"Işık söndü, ağladı",kötü\nİyi iş,iyi\n';

describe('readRecords', () => {
  it.each([
    ['clean.csv', CLEAN],
    ['no-ending', CLEAN],
    ['bom.csv', `\ufeff${CLEAN}`],
    ['crlf.csv', CLEAN.replaceAll('\n', '\r\n')],
    ['cr.csv', CLEAN.replaceAll('\n', '\r')],
    ['packed.csv.gz', gzipSync(CLEAN)],
    ['turkish-excel.csv', 'TEXT;Label \r\nIşık söndü, ağladı;kötü\r\nİyi iş;iyi\r\n;\r\n'],
    ['unicode.txt', Buffer.from('\ufefflabel\ttext\nkötü\tIşık söndü, ağladı\niyi\tİyi iş', 'utf16le')],
    ['titled.csv', `sep=,\n"Reviews, 5" wide\n\n${CLEAN.replace('\nİ', '\n\n ,\nİ')}`],
    ['joined.csv', CLEAN.replace('\nİ', '\ntext,label\nİ')],
    ['spaced.csv', 'label, text\nkötü, "Işık söndü, ağladı"\niyi, İyi iş'],
    ['a.jsonl', '{"Text":"Işık söndü, ağladı","label":"kötü"}\n\n{"label":"iyi","text":"İyi iş","id":null}'],
    ['labels.txt', '__label__kötü\u00a0Işık söndü, ağladı\nİyi iş __label__iyi\n'],
  ])('reads %s', async (name, content) => {
    expect((await read(name, content)).map((record) => record.values)).toEqual([
      { text: 'Işık söndü, ağladı', label: 'kötü' },
      { text: 'İyi iş', label: 'iyi' },
    ]);
  });

  it('numbers lines past titles, blank rows and line breaks in cells', async () => {
    const records = await read('a.csv', 'Title\r\ntext,label\r\n"a\r\nb",x\r\n\r\nc,y\r\n');
    expect(records.map(({ line, values }) => [line, values.text])).toEqual([
      [3, 'a\nb'],
      [6, 'c'],
    ]);
  });

  it('keeps other columns, whatever their names, and all labels', async () => {
    const [row] = await read('a.csv', 'İD,review,label,__proto__\n7,a,b,c', { ...FIELDS, columns: { text: 'Review' } });
    expect(row.values).toEqual({ id: '7', text: 'a', label: 'b' });
    expect(Object.entries(row.extra)).toEqual([['__proto__', 'c']]);
    expect((await read('a.txt', '__label__a __label__b hi'))[0].labels).toEqual(['a', 'b']);
  });

  it('leaves commas alone in a single column, and quotes inside a cell', async () => {
    expect((await read('a.csv', 'text\none, two', { required: ['text'] }))[0].values.text).toBe('one, two');
    expect((await read('a.tsv', 'text\tlabel\n"Hi" said the 5" disk\tx'))[0].values.text).toBe('"Hi" said the 5" disk');
  });

  it.each([
    ['a.csv', 'Title\nreview;label\na;b', /line 2: there is no "text".*"review", "label"/],
    ['a.csv', 'text,label\na,b\nc,d,e', /line 3: the row has 3 cells/],
    ['a.csv', 'text,label\na,b\nc', /line 3: "label" has no value/],
    ['a.csv', 'text,label\na,b\n"c,d\ne,f\n', /line 3: a quotation mark/],
    ['a.csv', 'text,label\n"c,d\ne "f" g,h\n', /line 2: a quotation mark/],
    ['a.csv', 'text,text,label\na,b,c', /"text" is there twice/],
    ['a.jsonl', '{"text":"a","label":"b"}\n{"text":"a"', /line 2: this is not a whole JSON object/],
    ['a.jsonl', '{"text":"a","label":"b","id":12345678901234567890}', /"id" is a number too large/],
    ['a.json', '[{"text":"a"}]', /JSON array/],
    ['a.txt', 'just words', /is plain text/],
    ['a.csv', Buffer.from('text,label\nçay,x', 'latin1'), /not text in UTF-8/],
    ['a.csv', Buffer.from('text,label\nx,café', 'latin1'), /not text in UTF-8/],
    ['a.txt', Buffer.from('text', 'utf16le'), /unmarked UTF-16/],
    ['a.gz', gzipSync(CLEAN).subarray(0, 30), /cut short/],
  ])('refuses %s %j', async (name, content, message) => {
    await expect(read(name, content)).rejects.toThrow(message);
  });

  it('reads back whatever a spreadsheet would write', async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'aş",;\t\n ') }).map((text) => `x${text}x`);
    const property = fc.asyncProperty(fc.array(fc.tuple(cell, cell)), fc.constantFrom(...',;\t'), async (rows, gap) => {
      const lines = [['text', 'label'], ...rows].map((row) => row.map((c) => `"${c.replaceAll('"', '""')}"`).join(gap));
      const records = await read('a.csv', lines.join('\r\n'));
      expect(records.map(({ values }) => [values.text, values.label])).toEqual(rows);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('corpora', () => {
  it('hands over an enormous line in pieces, with every word whole', async () => {
    const line = 'çağrı '.repeat(500_000);
    const pieces = await all(readCorpus(scratchFile('a.gz', gzipSync(line))));
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.every((piece) => piece.endsWith('çağrı '))).toBe(true);
    expect(pieces.join('') === line).toBe(true);
  });

  it('takes texts from prose or records', async () => {
    const prose = ['Sound, text, pictures', 'are media', 'of a kind'];
    expect(await all(readCorpus(scratchFile('a.txt', prose.join('\n\n'))))).toEqual(prose);
    expect(await all(readCorpus(scratchFile('a.csv', CLEAN)))).toEqual(['Işık söndü, ağladı', 'İyi iş']);
    expect(await all(readCorpus(scratchFile('a.csv', '')))).toEqual([]);
  });

  it('names a path that is no file', async () => {
    await expect(all(readCorpus(`${scratchFolder()}/gone`))).rejects.toThrow(/gone does not exist/);
    await expect(all(readCorpus(scratchFolder()))).rejects.toThrow(/is a folder/);
  });
});

describe('a .txt file', () => {
  const texts = (content, options = {}) => all(readCorpus(scratchFile('a.txt', content), options));

  it.each([
    'One line\nAnother\nThe title, text, and more\nRed, green, and blue\nOne, two, three',
    'Words,\ntext,\nand song,\nall day long,',
  ])('is prose: %j', async (content) => {
    expect(await texts(content)).toEqual(content.split('\n'));
  });

  it.each([
    'Reviews, 2024\n\nProduct name,text\na,tea\nb,cake',
    'Reviews\t\r\nProduct name\tText\r\na\ttea\r\nb\tcake\r\n',
    'id, text\na, tea\nb, cake',
    ',text\n0,tea\n1,cake',
  ])('is a table: %j', async (content) => {
    expect(await texts(content)).toEqual(['tea', 'cake']);
  });

  it('is refused if it could be either, until a column is named', async () => {
    const content = 'Sound, text, pictures\nCoffee, tea, milk';
    await expect(texts(content)).rejects.toThrow(/line 1: this could be a table's header or a sentence/);
    await expect(texts('Notes\nA label, id, text, and more\na, b, c, d')).rejects.toThrow(/line 2: this could be/);
    expect(await texts(content, { column: 'text' })).toEqual(['tea']);
  });
});

describe('two stray quotation marks', () => {
  const TEXT = { required: ['text'] };

  it.each(['\t', ';', ','])('do not swallow the rows between them, with %j', async (gap) => {
    const content = 'id|text\n1|"Harika ürün\n2|kedi uyudu\n3|ekran 15"\n4|köpek\n'.replaceAll('|', gap);
    await expect(read('a.csv', content, TEXT)).rejects.toThrow(/line 2: a quotation mark/);
  });

  it.each([
    ['id,text\n1,"Hello\nWell, yes"\n', 'Hello\nWell, yes'],
    ['id\ttext\tyear\n1\t"Hello\nagain"\t2024\n', 'Hello\nagain'],
  ])('are told from a cell of several lines: %j', async (content, text) => {
    expect((await read('a.csv', content, TEXT)).map(({ values }) => values.text)).toEqual([text]);
  });
});

it('takes lines with tabs and no text column for neither a table nor plain text, until told', async () => {
  const file = scratchFile('a.txt', Buffer.from('\ufeffYorum\tPuan\r\nIşıklar söndü\t5', 'utf16le'));
  await expect(all(readCorpus(file))).rejects.toThrow(/"Yorum", "Puan".*--column NAME.*--column "\*"/);
  expect(await all(readCorpus(file, { column: 'yorum' }))).toEqual(['Işıklar söndü']);
  expect(await all(readCorpus(file, { column: '*' }))).toEqual(['Yorum\tPuan', 'Işıklar söndü\t5']);
  expect(await all(readRecords(file, { required: ['text'], columns: { text: '*' } }))).toHaveLength(2);
  expect(await all(readCorpus(scratchFile('a.txt', '\tIndented prose\n\tand more')))).toHaveLength(2);
});
