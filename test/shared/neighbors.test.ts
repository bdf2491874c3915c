import { it } from 'vitest';
import { modelsWithAnswers } from '../support/expected.js';
import { shared } from '../support/files.js';
import { expectReferenceNeighbors } from '../support/reference-neighbors.js';

const models = ['public', 'reference'].flatMap((folder) => modelsWithAnswers(shared(`fixtures/${folder}`)));

it.each(models.filter(({ expected }) => expected.neighbours.length > 0))(
  "gives the reference tool's neighbours and analogies for $name",
  expectReferenceNeighbors,
);
