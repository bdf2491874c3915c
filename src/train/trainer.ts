// What the trainers have in common.
import type { ModelFacts, ModelRows } from '../formats/model-rows.js';
import type { JobOptions } from '../progress.js';

export interface TrainJob extends JobOptions {
  /** Told how many rows the model will have, before the long work starts. It may refuse by throwing. */
  onPlanned(rows: number): void;
}

/** What a trainer adds to its corpus to make a model. */
export interface Trained extends Pick<ModelRows, 'wordRow' | 'subwords'> {
  /** Under fastText's names, where it has them. */
  readonly settings: ModelFacts['settings'];
  readonly loss: number;
}

export interface Randomizer {
  randomize(matrix: number, rows: number, rowBytes: number, columns: number, reach: number, seed: number): void;
}
