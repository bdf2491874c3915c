import { WordwellError } from '../errors.js';
import type { Pooling } from '../model/embedder.js';
import type { Model } from '../model/model.js';
import { StaticEmbedder } from '../model/text-embedder.js';
import type { JobOptions } from '../progress.js';
import { Lexicon, type WordRules } from './lexicon.js';
import { type AnalogyResult, scoreAnalogies } from './score-analogies.js';
import {
  type PairResult,
  type Similarities,
  scorePairs,
  sentenceSimilarities,
  wordSimilarities,
} from './score-pairs.js';
import { readTestSet, type TestSetOptions } from './test-set.js';

export interface EvaluateOptions extends WordRules, TestSetOptions, JobOptions {
  /** How the vectors of sentence pairs are made. */
  readonly pooling?: Pooling;
}

interface Report<Task, Result> {
  readonly task: Task;
  /** How many items the file holds. */
  readonly items: number;
  /** How many of them every model covers. All scores are over these. */
  readonly scored: number;
  readonly results: Result[];
}

export type Evaluation = Report<'analogies', AnalogyResult> | Report<'word-pairs' | 'sentence-pairs', PairResult>;

/** Scores models side by side on a file of word pairs, analogies or sentence pairs. */
export async function evaluate(
  models: readonly Model[],
  path: string,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  if (models.length === 0) throw new WordwellError('invalid_request', 'Name at least one model to evaluate.');
  const { task, items } = await readTestSet(path, options);
  checkOptions(task, options);
  const lexicons = models.map((model) => new Lexicon(model, options));
  if (task === 'analogies') return { task, items: items.length, ...(await scoreAnalogies(lexicons, items, options)) };

  const similarities: Similarities[] = [];
  for (const lexicon of lexicons) {
    if (task === 'word-pairs') similarities.push(wordSimilarities(lexicon, items));
    else similarities.push(await sentenceSimilarities(StaticEmbedder.of(lexicon.model.store), items, options));
  }
  const names = models.map(({ name }) => name);
  return { task, items: items.length, ...scorePairs(names, similarities, items) };
}

/** An option that would be ignored is refused, lest its score be reported as something it is not. */
function checkOptions(task: Evaluation['task'], options: EvaluateOptions): void {
  const forSentences = task === 'sentence-pairs';
  const ignored = Object.entries({
    '--pooling': !forSentences && options.pooling,
    '--gensim': forSentences && options.gensim,
    '--no-subwords': forSentences && options.subwords === false,
    '--case-sensitive': forSentences && options.caseSensitive,
    '--restrict': options.restrict && task !== 'analogies' && !options.gensim,
  }).find(([, given]) => given);
  if (!ignored) return;
  throw new WordwellError(
    'invalid_request',
    `${ignored[0]} does not apply to ${task.replace('-', ' ')}. Leave it out.`,
  );
}
