import { it } from 'vitest';
import { modelsWithAnswers } from '../support/expected.js';
import { shared } from '../support/files.js';
import { expectSentences } from '../support/texts.js';

const models = ['public', 'reference'].flatMap((folder) => modelsWithAnswers(shared(`fixtures/${folder}`)));

it.each(models)('gives the reference sentence vectors of $name', expectSentences);
