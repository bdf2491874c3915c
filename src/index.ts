export { type ImportOptions, importModel } from './catalog/import-model.js';
export { type OpenOptions, openModel } from './catalog/open-model.js';
export { type ErrorCode, WordwellError } from './errors.js';
export type { Subword } from './model/composition.js';
export type { MatchOptions, Word } from './model/match.js';
export type { Miss, Model, WordVector } from './model/model.js';
export type { JobOptions, Progress } from './progress.js';
export { type TrainOptions, trainStore } from './train/train.js';
