import { basename } from 'node:path';
import type { ModelRows, SubwordRows } from '../formats/model-rows.js';
import { VocabularyBuilder } from '../formats/vocabulary.js';
import { Model } from '../model/model.js';
import type { JobOptions } from '../progress.js';
import { checkFreeSpace } from '../store/atomic-folder.js';
import { writeStore } from '../store/build-store.js';
import { Store } from '../store/store.js';
import { keptRows } from './allocate.js';
import { codecOf, type Plan, plannedBytes } from './plan.js';

/** A shrunk model, and each of its words' rank in the parent. */
export interface Child {
  readonly model: Model;
  readonly parentRanks: Uint32Array;
}

/** Fills an empty folder with the rows that a plan keeps, and opens it. */
export async function writePlan(parent: Model, plan: Plan, folder: string, job: JobOptions): Promise<Child> {
  const { store } = parent;
  checkFreeSpace(folder, plannedBytes(store, plan));
  const parentRanks = keptRows(plan.words);
  const inherit = { tokens: store.manifest.tokens, text: store.manifest.text };
  await writeStore(rowsOf(store, plan, parentRanks), folder, {
    onProgress: job.onProgress,
    signal: job.signal,
    source: parent.name,
    index: plan.index,
    inherit,
  });
  return { model: new Model(Store.open(folder), basename(folder)), parentRanks };
}

function rowsOf(parent: Store, plan: Plan, ranks: Uint32Array): ModelRows {
  const source = parent.rows();
  const { dimensions } = source;
  const { ladder } = plan;
  const builder = new VocabularyBuilder();
  for (const rank of ranks) builder.add(source.vocabulary.word(rank));
  const vocabulary = builder.finish();
  const values = new Float32Array(dimensions);
  return {
    dimensions,
    vocabulary,
    counts: new Float64Array(ranks.length).map((_, at) => parent.entry(vocabulary.word(at))?.count ?? 1),
    codec: codecOf(parent, plan),
    wordRow(at: number): Uint8Array {
      if (!ladder) return source.wordRow(ranks[at]);
      parent.vectorAt(ranks[at], values);
      return ladder.encode(values, plan.words.members[ranks[at]]);
    },
    subwords: source.subwords?.maxn ? subwordsOf(parent, source.subwords, plan) : undefined,
    facts: { ...source.facts, format: 'shrunk' },
  };
}

function subwordsOf(parent: Store, source: SubwordRows, { buckets, ladder, refit }: Plan): SubwordRows {
  const values = new Float32Array(parent.manifest.dimensions);
  return {
    ...source,
    // A dropped row counts as zeros, as it will once exported, unless the parent's own gaps must go on not counting.
    sparse: source.sparse || !source.kept,
    kept: keptRows(buckets),
    row(bucket: number): Uint8Array {
      if (!ladder) return source.row(bucket);
      if (!refit) parent.buckets?.read(bucket, values);
      return ladder.encode(refit?.row(bucket) ?? values, buckets.members[bucket]);
    },
  };
}
