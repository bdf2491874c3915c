// The two kinds of folder that `wordwell classifier` makes.

import { hash } from 'node:crypto';
import { join } from 'node:path';
import { CALIBRATED_VERSION, CalibratedClassifier, CalibratedManifest } from '../classify/calibrated.js';
import { Head } from '../classify/head.js';
import { type BaseModel, HEAD_VERSION, HeadManifest, readHead } from '../classify/head-store.js';
import { WordwellError } from '../errors.js';
import type { Embedder } from '../model/embedder.js';
import { INNER_FOLDER } from '../store/is-store.js';
import { closeFiles, damaged, openFiles, readManifest, totalBytes, verifyFiles } from '../store/stored-files.js';
import type { openServed, Served, ServedOptions } from './served.js';

export function openHead(folder: string, name: string, { findBase }: ServedOptions): Served {
  const manifest = readManifest(folder, HeadManifest, HEAD_VERSION);
  const { fingerprint, created, labels, base, settings } = manifest;
  const files = openFiles(folder, manifest.files);
  try {
    const findEmbedder = async (): Promise<Embedder | undefined> => base && checked(name, base, await findBase?.(base));
    return {
      name,
      fingerprint,
      info: {
        kind: 'classifier',
        fingerprint,
        created,
        format: 'head',
        language: null,
        labels,
        base: base && `${base.name}@${base.fingerprint}`,
        settings,
        bytes: totalBytes(manifest.files),
      },
      classifier: new Head(readHead(folder, manifest, files), findEmbedder),
      verify: (job) => verifyFiles(folder, files, manifest.files, job),
      close: async () => closeFiles(files),
    };
  } catch (error) {
    closeFiles(files);
    throw error;
  }
}

function checked(head: string, base: BaseModel, found: Served | undefined): Embedder {
  if (found?.embedder?.fingerprint === base.fingerprint) return found.embedder;
  const now = found ? `but the one found is ${found.name}@${found.fingerprint}` : 'which is missing';
  const limit = base.maxTokens ? ` and a limit of ${base.maxTokens} tokens` : '';
  const problem = `${head} was trained on the base model ${base.name}@${base.fingerprint}${limit}, ${now}`;
  const remedy = 'Serve that model beside it (other commands take --model), or train the classifier again.';
  throw new WordwellError('model_changed', `${problem}. ${remedy}`);
}

export async function openCalibrated(
  folder: string,
  name: string,
  options: ServedOptions,
  openInner: typeof openServed,
): Promise<Served> {
  const { calibration, created, maxTokens } = readManifest(folder, CalibratedManifest, CALIBRATED_VERSION);
  const inner = await openInner(join(folder, INNER_FOLDER), name, { ...options, maxTokens });
  if (!inner.classifier) {
    await inner.close();
    throw damaged(folder, 'it holds no classifier');
  }
  const classifier = new CalibratedClassifier(inner.classifier, calibration);
  const fingerprint = hash('sha256', JSON.stringify([inner.fingerprint, calibration])).slice(0, 16);
  const info = { ...inner.info, fingerprint, created, labels: [...classifier.labels], calibration };
  return { name, fingerprint, info, classifier, verify: inner.verify, close: inner.close };
}
