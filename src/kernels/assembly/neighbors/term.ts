import { stageEnd } from './format';
import { sumOfSquares } from './lanes';
import { prepareStage, QueryStage, queryStageBytes } from './stage';

/** One vector of a query. Its closeness to each centroid follows, then its stages. */
export class Term {
  headSquare: f32;
  tail: f32;
  /** −1 for a word that 3CosMul divides by; its vector is then negated too. */
  sign: f32;
}

export function closenessAt(term: usize, cluster: usize): usize {
  return term + 16 + 4 * cluster;
}

/** Measures a rotated unit vector, and writes its stages from `stage` on. */
export function prepareTerm(
  term: Term,
  stage: usize,
  vector: usize,
  stride: usize,
  errorShare: f32,
  tailShare: f32,
): void {
  term.headSquare = sumOfSquares(vector, stageEnd(0, stride));
  for (let start: usize = 0; start < stride; start = stageEnd(start, stride)) {
    const end = stageEnd(start, stride);
    const tail = sqrt(sumOfSquares(vector + 4 * end, stride - end));
    if (start == 0) term.tail = tail;
    prepareStage(changetype<QueryStage>(stage), vector + 4 * start, end - start, tail, errorShare, tailShare);
    stage += queryStageBytes(end - start);
  }
}
