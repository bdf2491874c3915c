import { closeSync } from 'node:fs';
import { join } from 'node:path';
import { waitForLock } from '../kernels/file-lock.js';
import type { Embedder } from '../model/embedder.js';
import type { JobOptions } from '../progress.js';
import { parseRecord, type Reader } from './database.js';
import type { Folder } from './folder.js';
import { liveNumbers, readRows } from './segment.js';
import { type CollectionState, describe, requireTiedTo, staleSegments } from './state.js';

/** One step is committed at a time, so this much is all that a restart repeats. */
const STEP_ROWS = 1024;
const STEP_CHARACTERS = 1_000_000;

interface Step {
  readonly numbers: number[];
  readonly records: string[];
}

function nextStep(reader: Reader, state: CollectionState): Step {
  const step: Step = { numbers: [], records: [] };
  let characters = 0;
  for (const segment of staleSegments(state)) {
    for (const number of liveNumbers(readRows(reader, segment))) {
      const record = reader.record(number);
      step.numbers.push(number);
      step.records.push(record);
      characters += record.length;
      if (step.numbers.length === STEP_ROWS || characters >= STEP_CHARACTERS) return step;
    }
  }
  return step;
}

/**
 * Writes again, from its stored text, each document that an earlier model embedded. One process does the work while
 * the others wait for it, and whichever takes over finds what is left in the collection itself.
 */
export async function reembed(folder: Folder, name: string, embedder: Embedder, job: JobOptions): Promise<void> {
  const { signal, onProgress } = job;
  /** Reports the progress, whoever is making it. */
  function isPending(): boolean {
    const state = folder.state(name);
    if (staleSegments(state).length === 0) return false;
    requireTiedTo(state, embedder);
    const { documents, pending } = describe(state);
    onProgress?.({ stage: 'Embedding again', done: documents - pending, total: documents });
    return true;
  }

  if (!isPending()) return;
  const lock = await waitForLock(join(folder.path, `reembed-${folder.state(name).id}.lock`), isPending, signal);
  try {
    while (isPending()) {
      const step = folder.read(name, nextStep);
      const texts = step.records.map((record) => parseRecord(record).text);
      const { vectors } = await embedder.embed(texts, { signal });
      await folder.writer.run('upsert', { name, ...step, vectors, fingerprint: embedder.fingerprint }, signal);
    }
  } finally {
    closeSync(lock);
  }
}
