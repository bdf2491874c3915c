// Classifiers by path: what the commands and the library call.

import { constants, cpSync, existsSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type CalibrationReport, findCalibration } from '../classify/calibrate.js';
import { CALIBRATED_VERSION, CalibratedClassifier, type CalibratedManifest } from '../classify/calibrated.js';
import type { Classifier } from '../classify/classifier.js';
import type { DataOptions } from '../classify/examples.js';
import { type BaseModel, writeHead } from '../classify/head-store.js';
import { type HeadOptions, type TrainingReport, trainHead } from '../classify/train.js';
import { WordwellError } from '../errors.js';
import { readLayout } from '../model/transformer/layout.js';
import { checkTarget, createFolder, type FolderOptions } from '../store/atomic-folder.js';
import { INNER_FOLDER } from '../store/is-store.js';
import { MANIFEST } from '../store/stored-files.js';
import { kindOf } from './kinds.js';
import { type OpenOptions, openAny, requireAbility } from './open-model.js';
import type { Served } from './served.js';

export interface TrainClassifierOptions extends HeadOptions, OpenOptions, FolderOptions {
  /** Any model that embeds texts. Without one, the classifier learns from words and bigrams alone. */
  readonly model?: string;
}

export interface CalibrateOptions extends DataOptions, OpenOptions, FolderOptions {
  /** The label to answer with when unsure. */
  readonly neutral: string;
}

/** Opens a supervised fastText model, a classifier made here, or a fine-tuned transformer. */
export async function openClassifier(
  path: string,
  options: OpenOptions = {},
): Promise<Classifier & { close(): Promise<void> }> {
  const served = await openAny(path, options);
  if (!served.classifier) await served.close();
  return Object.assign(requireAbility(served, 'classifier'), { close: served.close });
}

/** Trains a classifier on labelled files and saves it as `target`. */
export async function trainClassifier(
  data: string | readonly string[],
  target: string,
  options: TrainClassifierOptions = {},
): Promise<TrainingReport> {
  checkTarget(target, options);
  const { model } = options;
  const served = model === undefined ? undefined : await openAny(model, options);
  try {
    const base = served && describeBase(served, model as string);
    if (served) protectBase(served.folder, target);
    const { head, report } = await trainHead([data].flat(), served?.embedder, options);
    await writeHead(head, { base, settings: report.settings }, target, options);
    return report;
  } finally {
    await served?.close();
  }
}

/** Picks a confidence threshold on labelled files, and saves a copy of the classifier that applies it. */
export async function calibrateClassifier(
  path: string,
  data: string | readonly string[],
  target: string,
  options: CalibrateOptions,
): Promise<CalibrationReport> {
  checkTarget(target, options);
  const served = await openAny(path, options);
  try {
    const given = requireAbility(served, 'classifier');
    const [classifier, source] =
      given instanceof CalibratedClassifier ? [given.inner, join(served.folder, INNER_FOLDER)] : [given, served.folder];
    const report = await findCalibration(classifier, data, options);
    protectBase(await served.baseFolder(), target);
    const manifest: CalibratedManifest = {
      formatVersion: CALIBRATED_VERSION,
      kind: 'calibrated',
      created: new Date().toISOString(),
      calibration: { neutral: report.neutral, threshold: report.threshold },
      maxTokens: served.info.maxTokens as number | undefined,
    };
    await createFolder(target, options, async (folder) => {
      const copying = { recursive: true, dereference: true, mode: constants.COPYFILE_FICLONE };
      for (const name of kindOf(source) === 'transformer' ? readLayout(source).files : ['.']) {
        cpSync(join(source, name), join(folder, INNER_FOLDER, name), copying);
      }
      writeFileSync(join(folder, MANIFEST), JSON.stringify(manifest));
    });
    return report;
  } finally {
    await served.close();
  }
}

function describeBase(served: Served, path: string): BaseModel {
  const { fingerprint, dimensions } = requireAbility(served, 'embedder');
  const maxTokens = served.info.maxTokens as number | undefined;
  return { name: served.name, fingerprint, dimensions, path: existsSync(path) ? resolve(path) : path, maxTokens };
}

function protectBase(base: string | undefined, target: string): void {
  if (base === undefined || !existsSync(target) || realpathSync(target) !== realpathSync(base)) return;
  throw new WordwellError('already_exists', `${target} is the model that the classifier needs. Choose another name.`);
}
