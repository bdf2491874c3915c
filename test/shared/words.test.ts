import { describe, expect, it, onTestFinished } from 'vitest';
import { openModel } from '../../src/catalog/open-model.js';
import { testApp } from '../support/app.js';
import { expectVector, modelsWithAnswers, wordBytes } from '../support/expected.js';
import { shared } from '../support/files.js';

const models = ['public', 'reference'].flatMap((folder) => modelsWithAnswers(shared(`fixtures/${folder}`)));

describe.each(models)('$name', ({ path, expected }) => {
  it("gives the reference tool's vectors, or a miss where that has none", async () => {
    const { get } = await testApp([path]);
    const model = await openModel(path);
    onTestFinished(() => model.close());
    for (const entry of expected.words) {
      const { source, vector, code } = entry.hex
        ? model.vector(wordBytes(entry))
        : (await get('/v1/vector', { word: entry.word, verbatim: 'true' })).json();
      if (entry.id < 0 && !entry.vector?.some((value) => value !== 0)) expect(code, entry.word).toBe('unknown_word');
      else {
        expect(source, entry.word).toBe(entry.id < 0 ? 'subwords' : 'vocabulary');
        expectVector(vector, entry.vector);
      }
    }
  });

  it.runIf(expected.subwords.length > 0)("gives the reference tool's n-grams", async () => {
    const { get } = await testApp([path]);
    const { nwords, pruneSize } = expected.info;
    for (const { word, ngrams, rows } of expected.subwords) {
      const { subwords = [], source } = (await get('/v1/subwords', { word, verbatim: 'true' })).json();
      const theirs = source === 'vocabulary' && ngrams[0] === word ? ngrams.slice(1) : ngrams;
      const buckets = rows.filter((row) => row >= nwords).map((row) => row - nwords);
      expect(subwords.map(({ ngram }) => ngram)).toEqual(theirs);
      // A pruned model numbers its rows anew, and has none for the n-grams that it dropped.
      if (pruneSize < 0) expect(subwords.map(({ bucket }) => bucket)).toEqual(buckets);
      else expect(subwords.filter(({ contribution }) => contribution !== 0)).toHaveLength(buckets.length);
    }
  });
});
