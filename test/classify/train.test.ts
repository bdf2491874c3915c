import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calibrateClassifier, openClassifier, trainClassifier } from '../../src/catalog/classifiers.js';
import { importModel } from '../../src/catalog/import-model.js';
import { planOf, testApp } from '../support/app.js';
import { wordwell } from '../support/cli.js';
import { fixture, scratchFile, scratchFolder } from '../support/files.js';
import { jsonLines, LABELS, topicRows } from '../support/labelled.js';

const TINY = fixture('models/tiny.bin');
const target = (name = 'topics') => join(scratchFolder(), `${name}.wordwell`);

async function fingerprintOf(data) {
  const folder = target();
  await trainClassifier(data, folder);
  return (await wordwell(['info', folder, '--json'])).json().fingerprint;
}

test('trains, reports by language, scores another file and classifies, from the command line', async () => {
  const output = target();
  const trained = await wordwell([
    'classifier',
    'train',
    jsonLines(topicRows()),
    '--model',
    TINY,
    '-o',
    output,
    '--json',
  ]);
  expect(trained.json().test).toMatchObject({ macroF1: 1, byLanguage: { en: { macroF1: 1 }, tr: { macroF1: 1 } } });
  const mislabelled = topicRows(30, 2).map((row, at) => (at === 0 ? { ...row, label: 'music' } : row));
  const scored = await wordwell(['classifier', 'eval', output, jsonLines(mislabelled), '--json']);
  expect(scored.json().accuracy).toBeCloseTo(29 / 30, 12);
  expect((await wordwell(['classify', output, 'a HARP and two violins'])).stdout).toMatch(/^music\t/);
});

test('makes the same classifier from the same rows in any kind of file', async () => {
  const rows = topicRows(90);
  const table = rows.map(({ text, label }) => `${label};"${text}"\r\n`).join(';\r\n');
  const fastText = rows.map(({ text, label }) => `__label__${label} ${text}\n`).join('');
  const files = [
    scratchFile('rows.csv', `\ufeffTopics, exported\r\nLabel;TEXT\r\n${table}`),
    scratchFile('rows.txt', fastText),
    [jsonLines(rows.slice(0, 40)), jsonLines(rows.slice(40))],
  ];
  const [expected, ...others] = await Promise.all([jsonLines(rows), ...files].map(fingerprintOf));
  expect(others).toEqual(files.map(() => expected));
});

test('merges labels that differ in case or spaces, and names a class that is too small', async () => {
  const rows = [...topicRows(), { text: 'plum', label: ' Fruit' }, { text: 'owl', label: 'bird', group: 'a' }];
  const report = await trainClassifier(jsonLines(rows), target());
  expect(report.labels).toEqual(['bird', ...LABELS].sort());
  expect(report.notes).toContain('The label "Fruit" was read as "fruit".');
  expect(report.smallClasses).toEqual([{ label: 'bird', missingFrom: ['test', 'validation'] }]);
  expect(report.test.macroF1).toBe(1);
});

test.for([
  ['text,mood\na,b\n', /label.*"text", "mood"/],
  ['text,label\na,x\nb,\n', /line 3.*label/],
  ['text,label\na,x\nb,X\n', 'There is 1 class: all 2 rows'],
])('refuses %j', async ([content, message]) => {
  await expect(trainClassifier(scratchFile('rows.csv', content), target())).rejects.toThrow(message);
});

test('answers only on the vectors that it was trained on', async () => {
  const [base, head] = [target('base'), target()];
  await importModel(TINY, base);
  await trainClassifier(jsonLines(topicRows()), head, { model: base });
  const { post, catalog } = await testApp([head, base]);
  const classify = () => post('/v1/classify', { texts: ['gold and zinc'], k: -1, model: 'topics' });
  const { labels } = (await classify()).json().results[0];
  expect(labels[0].label).toBe('metal');
  expect(labels.reduce((sum, { probability }) => sum + probability, 0)).toBeCloseTo(1, 5);

  await importModel(fixture('models/tiny.vec'), base, { overwrite: true });
  await catalog.apply(await planOf([head, base]));
  expect((await classify()).json()).toMatchObject({ status: 409, detail: expect.stringContaining('one found is') });
  await catalog.apply(await planOf([head]));
  expect((await classify()).json()).toMatchObject({ status: 409, detail: expect.stringContaining('is missing') });
});

test('a calibrated classifier answers the neutral label when it is unsure', async () => {
  const [head, calibrated] = [target(), target('careful')];
  await trainClassifier(jsonLines(topicRows()), head);
  const mixed = Array.from({ length: 40 }, (_, at) => ({ text: `plum harp gold ${at}`, label: 'other' }));
  const real = jsonLines([...topicRows(90, 3), ...mixed]);
  const report = await calibrateClassifier(head, real, calibrated, { neutral: 'other' });
  expect(report.before.byClass.other.f1).toBe(0);
  expect(report.after.macroF1).toBe(1);

  const classifier = await openClassifier(calibrated);
  expect(await classifier.classify(['plum harp gold', 'plum fig apple mango cherry'])).toMatchObject([
    { labels: [{ label: 'other' }], uncertain: true },
    { labels: [{ label: 'fruit' }] },
  ]);
  await classifier.close();
});

test('refuses swapped columns, and keeps its notes on many small classes short', async () => {
  const swapped = topicRows().map(({ text, label }) => ({ text: label, label: text }));
  await expect(trainClassifier(jsonLines(swapped), target())).rejects.toThrow('columns swapped?');
  const rare = Array.from({ length: 100 }, (_, at) => ({ text: `owl ${at}`, label: `bird${at}` }));
  const { stdout } = await wordwell(['classifier', 'train', jsonLines([...topicRows(), ...rare]), '-o', target()]);
  expect(stdout.match(/too small/g)).toHaveLength(5);
  expect(stdout).toContain('The same goes for 95 more labels.');
});

test('says when it is scored or calibrated on rows that it was trained on', async () => {
  const [head, calibrated, data] = [target(), target('careful'), jsonLines(topicRows())];
  const { rows } = await trainClassifier(data, head);
  const note = expect.stringContaining(`trained on ${rows.train + rows.validation} of these 300 rows`);
  const notesOf = async (...args) => (await wordwell(['classifier', 'eval', ...args, '--json'])).json().notes;
  expect((await calibrateClassifier(head, data, calibrated, { neutral: 'fruit' })).notes).toContainEqual(note);
  expect(await notesOf(calibrated, data)).toEqual([note]);
  expect(await notesOf(head, jsonLines([{ text: 'a new plum', label: 'fruit' }]))).toEqual([]);
});
