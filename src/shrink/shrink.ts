import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { WordwellError } from '../errors.js';
import type { Model } from '../model/model.js';
import { checkTarget, createFolder, type FolderOptions } from '../store/atomic-folder.js';
import type { Agreement, Fidelity } from '../store/fidelity.js';
import type { Manifest } from '../store/manifest.js';
import { MANIFEST, totalBytes } from '../store/stored-files.js';
import { measureAgreement } from './agreement.js';
import { DROPPED } from './allocate.js';
import { type Built, buildChecked } from './build.js';
import type { Domain } from './domain.js';
import { TIER } from './needs.js';
import { type Plan, plannedBytes } from './plan.js';
import { Planner, type PlanOptions } from './planner.js';
import { generalProbe, misspeltProbe, vocabularyProbe } from './probes.js';
import { writePlan } from './write-plan.js';

export interface ShrinkOptions extends PlanOptions, FolderOptions {}

/** What a shrink would make. */
export interface ShrinkEstimate {
  readonly bytes: number;
  readonly parentBytes: number;
  readonly words: number;
  readonly ngrams: number;
  /** How many word and n-gram rows would have each encoding. */
  readonly rows: Fidelity['rows'];
  readonly index: boolean;
}

/** Plans a shrink and writes nothing. */
export async function estimateShrink(parent: Model, options: PlanOptions): Promise<ShrinkEstimate> {
  const plan = await (await Planner.of(parent, options)).plan();
  return {
    bytes: plannedBytes(parent.store, plan),
    parentBytes: totalBytes(parent.store.manifest.files),
    words: plan.words.rows,
    ngrams: plan.buckets.rows,
    rows: rowsByEncoding(parent, plan),
    index: plan.index,
  };
}

/** Writes a smaller model as a store, whose manifest says in `fidelity` how near it comes to its parent. */
export async function shrinkModel(
  parent: Model,
  target: string,
  options: ShrinkOptions,
): Promise<Manifest & { fidelity: Fidelity }> {
  refuseParent(parent, target);
  checkTarget(target, options);
  const planner = await Planner.of(parent, options);
  const { domain } = planner;
  return createFolder(target, options, async (folder) => {
    const unseen = domain && (await measureUnseen(planner, domain, join(folder, 'trial'), options));
    const built = await buildChecked(folder, { ...options, parent, domain, plan: (less) => planner.plan(less) });
    try {
      const manifest = {
        ...built.model.store.manifest,
        fidelity: { ...(await report(planner, built, options)), unseen },
      };
      writeFileSync(join(folder, MANIFEST), `${JSON.stringify(manifest)}\n`);
      return manifest;
    } finally {
      await built.model.close();
    }
  });
}

/** Not even `overwrite` changes the model that is being read. */
function refuseParent({ store }: Model, target: string): void {
  const source = realpathSync(store.handle.folder);
  if (!existsSync(target) || !`${source}${sep}`.startsWith(`${realpathSync(target)}${sep}`)) return;
  throw new WordwellError('already_exists', `${target} holds the model itself. Choose another name.`);
}

/** Shrinks for the corpus less some of its texts, and tries those. */
async function measureUnseen(
  planner: Planner,
  { parent, corpus }: Domain,
  folder: string,
  job: ShrinkOptions,
): Promise<Agreement | undefined> {
  const texts = corpus.heldOut;
  if (texts.length === 0) return undefined;
  mkdirSync(folder);
  const trial = await writePlan(parent, { ...(await planner.plan(0, corpus.trialCounts)), index: false }, folder, job);
  try {
    const words = texts.flatMap((text) => text.trim().split(/[\t-\r ]+/));
    return await measureAgreement(parent, trial, { words, texts }, job);
  } finally {
    await trial.model.close();
    rmSync(folder, { recursive: true });
  }
}

async function report({ parent, domain }: Planner, built: Built, job: ShrinkOptions): Promise<Fidelity> {
  const { store } = parent;
  const bytes = totalBytes(store.manifest.files);
  const frequent = generalProbe(store);
  const words = domain && Array.from(domain.ids, (_, index) => domain.word(index));
  const corpus = words && {
    ...(await measureAgreement(parent, built, { words, texts: domain.corpus.sample }, job)),
    neighborOverlap: built.neighborOverlap,
  };
  const hasAllWords = domain?.ids.length === domain?.corpus.words.size;
  const misspelt = misspeltProbe(store, frequent.words);
  return {
    parent: { name: parent.name, fingerprint: parent.fingerprint, bytes, words: store.manifest.words },
    sizeRatio: bytes / totalBytes(built.model.store.manifest.files),
    lossless:
      hasAllWords && built.plan.exactTier <= TIER.neighbor && corpus?.identical === 1 && corpus.neighborOverlap === 1,
    rows: rowsByEncoding(parent, built.plan),
    corpus,
    general: await measureAgreement(parent, built, frequent, job),
    vocabulary: await measureAgreement(parent, built, vocabularyProbe(store), job),
    misspelt: store.buckets?.maxn ? await measureAgreement(parent, built, misspelt, job) : undefined,
  };
}

function rowsByEncoding({ store }: Model, { words, buckets, ladder }: Plan): Fidelity['rows'] {
  const counts = new Uint32Array(DROPPED + 1);
  for (const { members } of [words, buckets]) for (const member of members) counts[member]++;
  const rows: Fidelity['rows'] = {};
  for (const [member, { encoding }] of (ladder?.codec.members ?? [store.codec]).entries()) {
    if (counts[member] > 0) rows[encoding] = (rows[encoding] ?? 0) + counts[member];
  }
  return rows;
}
