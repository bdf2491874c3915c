export {
  type CalibrateOptions,
  calibrateClassifier,
  openClassifier,
  type TrainClassifierOptions,
  trainClassifier,
} from './catalog/classifiers.js';
export { type ImportOptions, importModel } from './catalog/import-model.js';
export { type OpenOptions, openEmbedder, openModel } from './catalog/open-model.js';
export type { CalibrationReport } from './classify/calibrate.js';
export type { Classification, Classifier, ClassifyOptions, ScoredLabel } from './classify/classifier.js';
export { classifyFile } from './classify/classify-file.js';
export { evaluateClassifier } from './classify/evaluate.js';
export type { Scores } from './classify/scores.js';
export type { TrainingReport } from './classify/train.js';
export { type ErrorCode, WordwellError } from './errors.js';
export { type EvaluateOptions, type Evaluation, evaluate } from './evaluate/evaluate.js';
export { type ExportOptions, type ExportReport, exportModel } from './formats/export/export-model.js';
export { setThreadCount } from './kernels/threads.js';
export type { Subword } from './model/composition.js';
export { type Embedder, type Embeddings, type EmbedOptions, embeddingAt, type Pooling } from './model/embedder.js';
export type { MatchOptions, Word } from './model/match.js';
export type { Miss, Model, WordVector } from './model/model.js';
export type { Neighbor, NeighborOptions, NeighborQuery } from './model/neighbor-query.js';
export { type EmbedFileOptions, type EmbedSummary, embedFile } from './model/text-file.js';
export { type CompareOptions, similarities, similarity } from './model/text-similarity.js';
export type { JobOptions, Progress } from './progress.js';
export type { Collection } from './search/collection.js';
export { type CollectionOptions, Collections } from './search/collections.js';
export type { CollectionInfo, Filter, NewDocument, SearchOptions, SearchResult } from './search/types.js';
export { estimateShrink, type ShrinkEstimate, type ShrinkOptions, shrinkModel } from './shrink/shrink.js';
export { type TrainOptions, trainStore } from './train/train.js';
